#include "io/npz.h"

#include "device/runtime.h"
#include "device/shared_library.h"
#include "io/chunks.h"
#include "io/file.h"
#include "io/npy.h"
#include "io/npy_header.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

// clang-format off
#define ZIP_FUNCTIONS(X) \
  X(zip_open) X(zip_close) X(zip_discard) X(zip_strerror) X(zip_error_init_with_code) \
  X(zip_error_strerror) X(zip_error_fini) X(zip_get_num_entries) X(zip_get_name) X(zip_stat_index) \
  X(zip_fopen_index) X(zip_fread) X(zip_fclose) X(zip_file_strerror) X(zip_source_function) \
  X(zip_source_free) X(zip_file_add) X(zip_set_file_compression) \
  X(zip_file_set_external_attributes)
// clang-format on
CA_SHARED_LIBRARY(libzip, ZIP_FUNCTIONS, "libzip", "libzip.so.5", "libzip.so.4")

#define SUFFIX ".npy"
enum { DEFLATE_LEVEL = 6, REGULAR_FILE_MODE = 0100644 };

struct ca_npz {
  libzip lib;
  ca_runtime *runtime;
  zip_t *zip;
  int64_t file_size;
};

static ca_status open_archive(ca_npz *self, const char *path, int flags) {
  int code;
  CA_TRY(open_libzip(self->runtime, &self->lib));
  if ((self->zip = self->lib.zip_open(path, flags, &code))) return CA_OK;
  zip_error_t error;
  self->lib.zip_error_init_with_code(&error, code);
  ca_set_message(self->runtime, "%s",
                 code == ZIP_ER_NOZIP ? "truncated, or not a .npz file"
                                      : self->lib.zip_error_strerror(&error));
  self->lib.zip_error_fini(&error);
  return CA_BAD_INPUT;
}

static void discard_archive(ca_npz *self) {
  if (self->zip) self->lib.zip_discard(self->zip);
}

static ca_status archive_failure(const ca_npz *self) {
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "%s", self->lib.zip_strerror(self->zip));
}

ca_status ca_npz_open(ca_runtime *runtime, const char *path, ca_npz **archive) {
  CA_SCOPED_FILE(file);
  int64_t size;
  CA_TRY(ca_file_open(runtime, path, &file, &size));
  if (size == 0) return CA_FAIL(runtime, CA_BAD_INPUT, "truncated: the file is empty");
  if (!(*archive = malloc(sizeof **archive))) return CA_NO_HOST_MEMORY(runtime);
  **archive = (ca_npz){.runtime = runtime, .file_size = size};
  return open_archive(*archive, path, ZIP_RDONLY);
}

void ca_npz_close(ca_npz **archive) {
  if (*archive) discard_archive(*archive);
  free(*archive);
  *archive = NULL;
}

int64_t ca_npz_count(const ca_npz *archive) {
  return archive->lib.zip_get_num_entries(archive->zip, 0);
}

const char *ca_npz_name(const ca_npz *archive, int64_t member, size_t *length) {
  const char *name = archive->lib.zip_get_name(archive->zip, member, 0);
  const char *suffix = name ? strrchr(name, '.') : NULL;
  if (!suffix || strcmp(suffix, SUFFIX) != 0) return NULL;
  *length = suffix - name;
  return name;
}

typedef struct open_member {
  const libzip *lib;
  zip_file_t *file;
} open_member;

static ca_status read_member(const ca_npy_source *source, void *bytes, int64_t size) {
  const open_member *member = source->handle;
  int64_t count = 0;
  for (char *at = bytes; size > 0; at += count, size -= count)
    if ((count = member->lib->zip_fread(member->file, at, ca_min(size, CA_CHUNK_BYTES))) <= 0)
      break;
  char spare; // libzip compares the checksum only when asked for more than there is
  if (size == 0 && source->bytes_left == 0) count = member->lib->zip_fread(member->file, &spare, 1);
  if (size == 0 && count >= 0) return CA_OK;
  return CA_FAIL(source->runtime, CA_BAD_INPUT, "damaged: %s",
                 count < 0 ? member->lib->zip_file_strerror(member->file) : "it ends early");
}

static ca_status read_array(const ca_npz *self, int64_t index, ca_device *device,
                            ca_array *result) {
  zip_stat_t facts;
  open_member member = {.lib = &self->lib};
  if (self->lib.zip_stat_index(self->zip, index, 0, &facts) != 0) return archive_failure(self);
  uint64_t ratio = facts.comp_method == ZIP_CM_STORE ? 1 : CA_MOST_DEFLATE_RATIO;
  if (facts.comp_size > (uint64_t)self->file_size || facts.size > facts.comp_size * ratio)
    return CA_FAIL(self->runtime, CA_BAD_INPUT, "damaged: it claims %s, more than the file holds",
                   ca_bytes_label((double)facts.size).text);
  if (!(member.file = self->lib.zip_fopen_index(self->zip, index, 0))) return archive_failure(self);
  ca_npy_source source = {self->runtime, (int64_t)facts.size, read_member, &member};
  ca_status status = ca_npy_read(device, &source, result);
  self->lib.zip_fclose(member.file);
  return status;
}

ca_status ca_npz_read(const ca_npz *archive, int64_t member, ca_device *device, ca_array *result) {
  ca_status status = read_array(archive, member, device, result);
  if (status != CA_BAD_INPUT) return status;
  char reason[sizeof archive->runtime->message];
  memcpy(reason, archive->runtime->message, sizeof reason);
  return CA_FAIL(archive->runtime, status, "%.200s: %s",
                 archive->lib.zip_get_name(archive->zip, member, 0), reason);
}

bool ca_npz_is_safe_name(const char *name, size_t length) {
  return strlen(name) == length && name[0] != '/' && !strchr(name, '\\') &&
         strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

// The bytes of one .npy file, which libzip pulls while it writes the archive.
typedef struct feed {
  const ca_array *array;
  ca_status *status;
  char header[CA_NPY_WRITTEN_HEADER_BYTES];
  int header_size;
  ca_chunks chunks;
  const char *next, *end;
} feed;

static int64_t pull(feed *self, void *bytes, int64_t size) {
  if (self->next == self->end && ca_chunks_remain(&self->chunks)) {
    if ((*self->status = ca_chunks_next(&self->chunks)) != CA_OK) return -1;
    self->next = self->chunks.bytes;
    self->end = self->next + self->chunks.size;
  }
  size = ca_min(size, self->end - self->next);
  memcpy(bytes, self->next, size);
  self->next += size;
  return size;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
  feed *self = context;
  switch (command) {
  case ZIP_SOURCE_OPEN:
    self->next = self->header;
    self->end = self->header + self->header_size;
    return (*self->status = ca_chunks_open(self->array, 1, &self->chunks)) == CA_OK ? 0 : -1;
  case ZIP_SOURCE_READ: return pull(self, data, (int64_t)size);
  case ZIP_SOURCE_CLOSE:
  case ZIP_SOURCE_FREE: return ca_chunks_close(&self->chunks), 0;
  case ZIP_SOURCE_STAT:
    ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
    ((zip_stat_t *)data)->size =
        self->header_size + ca_array_size(self->array) * ca_dtype_size(self->array->dtype);
    return sizeof(zip_stat_t);
  case ZIP_SOURCE_ERROR:
    return memcpy(data, (int[]){ZIP_ER_READ, 0}, sizeof(int[2])), sizeof(int[2]);
  case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
  default: return -1;
  }
}

static ca_status add_member(const ca_npz *self, const char *name, feed *feed, bool compresses) {
  const libzip *lib = &self->lib;
  char *file_name;
  if (asprintf(&file_name, "%s" SUFFIX, name) < 0) return CA_NO_HOST_MEMORY(self->runtime);
  zip_source_t *source = lib->zip_source_function(self->zip, serve, feed);
  int64_t index = source ? lib->zip_file_add(self->zip, file_name, source, ZIP_FL_ENC_UTF_8) : -1;
  free(file_name);
  if (index < 0) return lib->zip_source_free(source), archive_failure(self);
  lib->zip_file_set_external_attributes(self->zip, index, 0, ZIP_OPSYS_UNIX,
                                        (uint32_t)REGULAR_FILE_MODE << 16);
  int method = compresses ? ZIP_CM_DEFLATE : ZIP_CM_STORE;
  if (lib->zip_set_file_compression(self->zip, index, method, DEFLATE_LEVEL) == 0) return CA_OK;
  return archive_failure(self);
}

static ca_status write_archive(ca_output *output, const ca_npz_member *members, int count,
                               bool compresses, feed *feeds) {
  __attribute__((cleanup(discard_archive))) ca_npz self = {.runtime = output->runtime};
  ca_status status = CA_OK;
  CA_TRY(open_archive(&self, output->temporary, ZIP_CREATE | ZIP_TRUNCATE));
  for (int m = 0; m < count; m++) {
    feeds[m] = (feed){.array = members[m].array, .status = &status};
    feeds[m].header_size = ca_npy_write_header(members[m].array, feeds[m].header);
    CA_TRY(add_member(&self, members[m].name, &feeds[m], compresses));
  }
  if (self.lib.zip_close(self.zip) != 0) return status == CA_OK ? archive_failure(&self) : status;
  self.zip = NULL;
  return ca_output_commit(output);
}

ca_status ca_npz_save(const char *path, const ca_npz_member *members, int count, bool compresses) {
  CA_SCOPED_OUTPUT(output);
  CA_TRY(ca_output_open(ca_array_runtime(members[0].array), path, &output));
  feed *feeds = calloc(count, sizeof *feeds);
  if (!feeds) return CA_NO_HOST_MEMORY(output.runtime);
  ca_status status = write_archive(&output, members, count, compresses, feeds);
  free(feeds);
  return status;
}
