// The few facts by which kernels differ between devices.
#ifndef CA_DEVICE_PROFILE_H
#define CA_DEVICE_PROFILE_H

#include "device/status.h"

enum { CA_LEAST_MEMORY = 1 << 20 };

// Every field is an integer, so that one table can name, read and set them all.
typedef struct ca_profile {
  int64_t cpu_shaped;        // groups of one work-item that loop over wide vectors
  int64_t group;             // work-items in a group where an algorithm has no other need
  int64_t local_bytes;       // local memory that a group may use
  int64_t large_local_bytes; // the same for a group that has a compute unit to itself, or 0
  int64_t compute_units;     // groups that truly run at once
  int64_t forward_progress;  // a group may wait for one that started before it
  int64_t inline_ptx;        // NVIDIA's warp instructions are available
  int64_t fp64;
  int64_t wide_index; // 64-bit indices for small arrays too
  int64_t memory;     // bytes that arrays may take in all
  int64_t fuse;       // 0 runs every operation by itself
} ca_profile;

typedef struct ca_profile_field {
  const char *name;
  size_t offset;
  bool is_switch; // 0 or 1
} ca_profile_field;

// A NULL name ends the list.
extern const ca_profile_field ca_profile_fields[];

typedef struct ca_device ca_device;

int64_t ca_profile_get(const ca_profile *profile, const ca_profile_field *field);
// Changes one field of the device's profile, unless the device could not honour the value.
ca_status ca_profile_set(ca_device *device, const char *name, int64_t value);
// Applies "name=value,name=value".
ca_status ca_profile_parse(ca_device *device, const char *settings);

// Elements that a work-item takes at once from a fused hole.
static inline int ca_profile_lanes(const ca_profile *profile) {
  return profile->cpu_shaped ? 16 : 4;
}

// Work-items in a group of a kernel that serves both shapes.
static inline int ca_profile_group(const ca_profile *profile) {
  return profile->cpu_shaped ? 1 : (int)profile->group;
}

#endif
