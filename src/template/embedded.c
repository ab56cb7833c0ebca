#include "template/embedded.h"

#include <string.h>

const ca_template *ca_embedded_find(const char *name) {
  for (const ca_template *file = ca_embedded_files; file->name; file++)
    if (strcmp(file->name, name) == 0) return file;
  return NULL;
}
