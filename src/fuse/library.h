// Instantiates the templates of kernels/element/ for the types that one program uses.
#ifndef CA_FUSE_LIBRARY_H
#define CA_FUSE_LIBRARY_H

#include "fuse/node.h"

typedef struct ca_lanes_type {
  char type[16];   // "float4"
  char suffix[16]; // "float32x4", which ends the names of its functions
} ca_lanes_type;

ca_lanes_type ca_lanes_type_of(ca_dtype dtype, int lanes);

enum { CA_MOST_INSTANCES = 256 };

// Remembers what a source already holds. Set `source` and `error`, and zero the rest.
typedef struct ca_libraries {
  ca_source *source;
  ca_text *error;
  int count;
  struct ca_instance {
    const char *template;
    uint8_t dtype, from, lanes;
    const ca_template *made; // if the template is not an embedded one
  } instances[CA_MOST_INSTANCES];
} ca_libraries;

bool ca_need_type(ca_libraries *libraries, ca_dtype dtype, int lanes);
bool ca_need_library(ca_libraries *libraries, const char *template, ca_dtype dtype, int lanes);
bool ca_need_made(ca_libraries *libraries, const ca_made_code *made, ca_dtype dtype, int lanes);
// Defines cast_FROM_TO, with the two types' suffixes.
bool ca_need_cast(ca_libraries *libraries, ca_dtype from, ca_dtype to, int lanes);
// Gives a type the names that fuse/hole.h lists.
bool ca_name_type(ca_libraries *libraries, const char *name, ca_dtype dtype, int lanes);

#endif
