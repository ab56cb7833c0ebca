// Reads and writes NumPy's .npz archives with libzip.
#ifndef CA_IO_NPZ_H
#define CA_IO_NPZ_H

#include "array/array.h"

typedef struct ca_npz ca_npz;

// Sets `archive`, which must be closed even after a failure.
ca_status ca_npz_open(ca_runtime *runtime, const char *path, ca_npz **archive);
// Does nothing to NULL.
void ca_npz_close(ca_npz **archive);
int64_t ca_npz_count(const ca_npz *archive);
// A member's name up to its ".npy", or NULL if it is no array.
const char *ca_npz_name(const ca_npz *archive, int64_t member, size_t *length);
ca_status ca_npz_read(const ca_npz *archive, int64_t member, ca_device *device, ca_array *result);

typedef struct ca_npz_member {
  const char *name;
  const ca_array *array;
} ca_npz_member;

// Whether an unzip program would keep a member of this name inside its folder.
bool ca_npz_is_safe_name(const char *name, size_t length);
// Takes at least one member.
ca_status ca_npz_save(const char *path, const ca_npz_member *members, int count, bool compresses);

#endif
