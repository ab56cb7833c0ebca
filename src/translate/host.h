// How the translator sees the values that a Lua function captures, without knowing Lua's API.
#ifndef CA_TRANSLATE_HOST_H
#define CA_TRANSLATE_HOST_H

#include "array/array.h"
#include "array/scalar.h"
#include "device/hash.h"

enum { CA_MOST_CAPTURES = 256 };

// One step from a value that was found before. Capture 0 is the function itself.
typedef struct ca_path {
  // A host never sees CA_INNER.
  enum { CA_ITSELF, CA_UPVALUE, CA_FIELD, CA_ELEMENT, CA_LENGTH, CA_INNER } step;
  int parent;
  int64_t number;   // of an upvalue or an inner function, from 0, or of an element
  const char *name; // of a field; of an upvalue, if it is known
} ca_path;

typedef enum ca_found_kind {
  CA_FOUND_NIL,
  CA_FOUND_FALSE,
  CA_FOUND_TRUE,
  CA_FOUND_INTEGER,
  CA_FOUND_REAL,
  CA_FOUND_TABLE,
  CA_FOUND_ARRAY,
  CA_FOUND_FUNCTION,
  CA_FOUND_MATH,
  CA_FOUND_OTHER,
} ca_found_kind;

// Its pointers last until the call from Lua returns.
typedef struct ca_found {
  ca_found_kind kind;
  const void *identity; // of a table, an array or a function
  union {
    ca_scalar number;
    const ca_array *array;
    struct {
      const char *bytes;
      size_t size;
    } bytecode;
    int math;                // a position in ca_math_name's list
    const char *description; // static, such as "a string"
  };
} ca_found;

typedef struct ca_host {
  // Fills found[capture]. It may never return, as when Lua raises an error.
  void (*look)(struct ca_host *host, int capture, const ca_path *path);
  int64_t extents[CA_MOST_AXES]; // of a parallel loop
  ca_found found[CA_MOST_CAPTURES];
} ca_host;

// The functions of Lua's `math` that a device has. NULL ends the list.
const char *ca_math_name(int position);

#endif
