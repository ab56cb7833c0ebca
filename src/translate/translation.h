// A Lua function as OpenCL C, for one set of argument types. It serves every later call whose
// captured values are of the same kinds, since captured numbers and arrays are kernel arguments.
#ifndef CA_TRANSLATE_TRANSLATION_H
#define CA_TRANSLATE_TRANSLATION_H

#include "fuse/node.h"
#include "translate/arena.h"
#include "translate/host.h"

enum { CA_MOST_LUA_ARGUMENTS = 10, CA_MOST_LUA_RESULTS = 6 };

typedef enum ca_purpose { CA_FOR_ELEMENTS, CA_FOR_INDICES, CA_FOR_ORDER } ca_purpose;

// Its bytes are a key, so it starts as {0} and has no padding.
typedef struct ca_request {
  uint8_t purpose, count;
  uint8_t real;         // the dtype of Lua's floats, or CA_DTYPE_COUNT to follow the arrays
  uint8_t default_real; // where no array is of floats
  uint8_t dtypes[CA_MOST_LUA_ARGUMENTS];
  bool is_scalar[CA_MOST_LUA_ARGUMENTS]; // and then a float's dtype is yet to be chosen
} ca_request;

typedef struct ca_capture {
  ca_path path;
  ca_hash traits; // all that the translation assumed about the value
  int original;   // the first capture of the same table, array or function
  bool is_argument, is_written;
  const struct ca_prototype *prototype;
} ca_capture;

// An array's length along an axis, or a captured integer. Capture 0 has the axes of a parallel
// loop.
typedef struct ca_quantity {
  uint8_t capture, axis;
} ca_quantity;

// A quantity plus a constant; see limits.c. {0} is no limit.
typedef struct ca_limit {
  int16_t quantity, offset;
} ca_limit;

enum { CA_MOST_QUANTITIES = 64, CA_MOST_ASSUMPTIONS = 128 };

// Computes one result on any number of lanes.
typedef struct ca_lanes_op {
  ca_element_op op;
  ca_made_code code;
} ca_lanes_op;

// Made by ca_translation_new, and filled by ca_translate.
typedef struct ca_translation {
  ca_counted counted;
  ca_arena arena, scratch; // the second is empty once the translation is made
  ca_request request;
  int capture_count;
  ca_capture captures[CA_MOST_CAPTURES];
  int quantity_count, assumption_count;
  ca_quantity quantities[CA_MOST_QUANTITIES];
  ca_limit assumptions[CA_MOST_ASSUMPTIONS][2]; // the first is at most the second
  bool omits_checks;                            // without that, they do not matter

  ca_dtype real, results[CA_MOST_LUA_RESULTS];
  int result_count, cost;
  bool loops, can_fail, uses_arrays;
  ca_text functions;
  // Each failure is the length that an index missed, or {0}, and a terminated message. Kernels name
  // one by its offset plus 1.
  ca_text failures;
  ca_text code; // the functions with all that they need, as kernels/translate/unit.cl tells
  ca_hash key;  // of `code`
  ca_lanes_op lanes[CA_MOST_LUA_RESULTS]; // made on first use
} ca_translation;

// Holds one reference, or is NULL.
ca_translation *ca_translation_new(const ca_request *request);
// The host has found capture 0 already.
ca_status ca_translate(ca_runtime *runtime, ca_host *host, ca_translation *translation);
// Looks the other captures up again, for as long as they are what the translation assumed.
bool ca_translation_fits(const ca_translation *translation, ca_host *host);

// A translation assumes that an integer is small, or that it may not be. A few sums of small ones
// fit in 32 bits. In a request for indices, int32 means that they are small.
enum { CA_SMALL_BITS = 28 };
bool ca_is_small(int64_t value);

// The expression for an element of `dtype` as a Lua value.
ca_label ca_value_from_element(ca_dtype dtype, const char *element);

#endif
