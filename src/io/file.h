// Opening files to read, and replacing them atomically. Throughout src/io/, a fault of a file gives
// CA_BAD_INPUT, with a message that leaves out the path.
#ifndef CA_IO_FILE_H
#define CA_IO_FILE_H

#include "device/status.h"

#include <limits.h>
#include <stdio.h>

// No deflated byte stands for more, which bounds what a PNG or ZIP file can hold.
enum { CA_MOST_DEFLATE_RATIO = 1032 };

// Fails with errno's message.
ca_status ca_system_failure(ca_runtime *runtime);

// Opens a regular file, and gives its size.
ca_status ca_file_open(ca_runtime *runtime, const char *path, FILE **file, int64_t *size);
// Does nothing to NULL.
void ca_file_close(FILE **file);
#define CA_SCOPED_FILE(name) __attribute__((cleanup(ca_file_close))) FILE *name = NULL

// A temporary file beside its target, whose place it takes once it is whole.
typedef struct ca_output {
  ca_runtime *runtime;
  FILE *file;
  char target[PATH_MAX], temporary[PATH_MAX];
  bool replaces;
} ca_output;

ca_status ca_output_open(ca_runtime *runtime, const char *path, ca_output *output);
ca_status ca_output_write(ca_output *output, const void *bytes, int64_t size);
ca_status ca_output_commit(ca_output *output);
// Removes the temporary file, unless it was committed.
void ca_output_close(ca_output *output);
#define CA_SCOPED_OUTPUT(name) __attribute__((cleanup(ca_output_close))) ca_output name = {0}

#endif
