#include "io/npy_header.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, PREFIX_BYTES = CA_NPY_MAGIC_BYTES + 4 };

static char kind_letter(ca_dtype dtype) {
  if (ca_dtype_kind(dtype) == CA_INTEGER && !ca_dtypes[dtype].is_signed) return 'u';
  return "bifc"[ca_dtype_kind(dtype)];
}

static const char *past_spaces(const char *at) { return at + strspn(at, " \t\n"); }

// What follows the key's colon, or an empty string.
static const char *find_value(const char *dictionary, const char *key) {
  const char *at = strstr(dictionary, key);
  if (!at) return "";
  at += strlen(key);
  at = past_spaces(at + strspn(at, "'\""));
  return *at == ':' ? past_spaces(at + 1) : "";
}

static ca_status refuse_header(ca_runtime *runtime, const char *key) {
  return CA_FAIL(runtime, CA_BAD_INPUT, "damaged .npy header: no valid '%s'", key);
}

static ca_status refuse_dtype(ca_runtime *runtime, const char *code) {
  const char *what = *code == 'O'                   ? "pickled Python objects"
                     : *code == 'U' || *code == 'S' ? "strings"
                     : *code == 'M' || *code == 'm' ? "dates or durations"
                                                    : "elements that no dtype here matches";
  return CA_FAIL(runtime, CA_BAD_INPUT, "it holds %s ('%.*s'); save it with a numeric dtype", what,
                 (int)ca_min(16, (int64_t)strcspn(code, "'\"")), code);
}

static ca_status parse_dtype(ca_runtime *runtime, const char *at, ca_npy_header *header) {
  if (*at == '[')
    return CA_FAIL(runtime, CA_BAD_INPUT, "it holds records; save each field as an array");
  char quote = *at, *end;
  if (quote != '\'' && quote != '"') return refuse_header(runtime, "descr");
  header->is_big_endian = *++at == '>';
  if (!*(at += strspn(at, "<>|="))) return refuse_header(runtime, "descr");
  long size = strtol(at + 1, &end, 10), widened = *at == 'f' && size == 2 ? 4 : size;
  header->element_size = (int)size;
  for (header->dtype = 0; *end == quote && header->dtype < CA_DTYPE_COUNT; header->dtype++)
    if (kind_letter(header->dtype) == *at && ca_dtype_size(header->dtype) == widened) return CA_OK;
  return refuse_dtype(runtime, at);
}

static ca_status parse_shape(ca_runtime *runtime, const char *at, ca_shape *shape) {
  if (*at != '(') return refuse_header(runtime, "shape");
  shape->ndim = 0;
  for (at = past_spaces(at + 1); *at != ')'; at = past_spaces(at + (*at == ','))) {
    char *end;
    if (*at < '0' || *at > '9') return refuse_header(runtime, "shape");
    if (shape->ndim == CA_MOST_AXES)
      return CA_FAIL(runtime, CA_BAD_INPUT, "it has more than %d axes", CA_MOST_AXES);
    shape->dims[shape->ndim++] = strtoll(at, &end, 10);
    at = past_spaces(end + (*end == 'L')); // as Python 2 wrote them
    if (*at != ',' && *at != ')') return refuse_header(runtime, "shape");
  }
  return CA_OK;
}

ca_status ca_npy_parse_header(ca_runtime *runtime, const char *dictionary, ca_npy_header *header) {
  CA_TRY(parse_dtype(runtime, find_value(dictionary, "descr"), header));
  const char *order = find_value(dictionary, "fortran_order");
  header->is_fortran_order = strncmp(order, "True", 4) == 0;
  if (!header->is_fortran_order && strncmp(order, "False", 5) != 0)
    return refuse_header(runtime, "fortran_order");
  return parse_shape(runtime, find_value(dictionary, "shape"), &header->shape);
}

// Lengths have at most 13 digits, so eight of them fit.
int ca_npy_write_header(const ca_array *array, char bytes[CA_NPY_WRITTEN_HEADER_BYTES]) {
  int size = ca_dtype_size(array->dtype), ndim = array->shape.ndim;
  char *at = bytes + PREFIX_BYTES;
  at += sprintf(at, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (", size > 1 ? '<' : '|',
                kind_letter(array->dtype), size);
  for (int axis = 0; axis < ndim; axis++)
    at += sprintf(at, "%s%" PRId64, axis ? ", " : "", array->shape.dims[axis]);
  at += sprintf(at, "%s), }", ndim == 1 ? "," : "");
  int length = (int)ca_round_up(at + 1 - bytes, ALIGNMENT);
  memset(at, ' ', bytes + length - at);
  bytes[length - 1] = '\n';
  memcpy(bytes, CA_NPY_MAGIC "\1\0\0", PREFIX_BYTES);
  bytes[PREFIX_BYTES - 2] = (char)(length - PREFIX_BYTES);
  return length;
}
