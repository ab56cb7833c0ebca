#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

ca_status ca_system_failure(ca_runtime *runtime) {
  return CA_FAIL(runtime, CA_BAD_INPUT, "%s", strerror(errno));
}

static ca_status check_regular(ca_runtime *runtime, const struct stat *facts) {
  if (S_ISREG(facts->st_mode)) return CA_OK;
  return CA_FAIL(runtime, CA_BAD_INPUT, "%s",
                 S_ISDIR(facts->st_mode) ? strerror(EISDIR) : "not a regular file");
}

ca_status ca_file_open(ca_runtime *runtime, const char *path, FILE **file, int64_t *size) {
  struct stat facts;
  if (stat(path, &facts) != 0) return ca_system_failure(runtime);
  CA_TRY(check_regular(runtime, &facts));
  *size = facts.st_size;
  *file = fopen(path, "rbe");
  return *file ? CA_OK : ca_system_failure(runtime);
}

void ca_file_close(FILE **file) {
  if (*file) fclose(*file);
  *file = NULL;
}

// A link stays a link, and a read-only file stays as it is, just as with writing in place.
static ca_status find_target(ca_output *output, const char *path, mode_t *mode) {
  struct stat facts;
  output->replaces = stat(path, &facts) == 0;
  if (!output->replaces) {
    if (errno != ENOENT) return ca_system_failure(output->runtime);
    snprintf(output->target, sizeof output->target, "%s", path);
    return CA_OK;
  }
  CA_TRY(check_regular(output->runtime, &facts));
  *mode = facts.st_mode & ACCESSPERMS;
  bool is_writable = realpath(path, output->target) && eaccess(path, W_OK) == 0;
  return is_writable ? CA_OK : ca_system_failure(output->runtime);
}

static int create_temporary(ca_output *output, mode_t mode) {
  uint64_t token;
  if (getrandom(&token, sizeof token, 0) < 0) return -1;
  const char *slash = strrchr(output->target, '/');
  int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
  snprintf(output->temporary, sizeof output->temporary, "%.*s.clarray-%016" PRIx64, folder_length,
           output->target, token);
  int descriptor = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) output->temporary[0] = '\0';
  return descriptor;
}

ca_status ca_output_open(ca_runtime *runtime, const char *path, ca_output *output) {
  mode_t mode = DEFFILEMODE;
  output->runtime = runtime;
  CA_TRY(find_target(output, path, &mode));
  int descriptor = create_temporary(output, mode);
  if (descriptor < 0) return ca_system_failure(runtime);
  if (output->replaces) fchmod(descriptor, mode); // past the umask, where the file system has modes
  if ((output->file = fdopen(descriptor, "wb"))) return CA_OK;
  close(descriptor);
  return CA_NO_HOST_MEMORY(runtime);
}

ca_status ca_output_write(ca_output *output, const void *bytes, int64_t size) {
  if (fwrite(bytes, 1, size, output->file) == (size_t)size) return CA_OK;
  return ca_system_failure(output->runtime);
}

// By name, since libzip puts a file of its own in the temporary one's place.
static bool reaches_disk(const char *path) {
  CA_SCOPED_FILE(file);
  return (file = fopen(path, "rbe")) && fsync(fileno(file)) == 0;
}

ca_status ca_output_commit(ca_output *output) {
  bool is_whole = !ferror(output->file);
  is_whole &= fclose(output->file) == 0;
  output->file = NULL;
  // Waiting for the disk is worth its time where a power cut could take the old contents too.
  if (!is_whole || (output->replaces && !reaches_disk(output->temporary)) ||
      rename(output->temporary, output->target) != 0)
    return ca_system_failure(output->runtime);
  output->temporary[0] = '\0';
  return CA_OK;
}

void ca_output_close(ca_output *output) {
  ca_file_close(&output->file);
  if (output->temporary[0]) unlink(output->temporary);
}
