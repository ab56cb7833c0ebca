#include "fuse/library.h"

#include "device/kernel.h"

#include <stdio.h>
#include <string.h>

ca_lanes_type ca_lanes_type_of(ca_dtype dtype, int lanes) {
  ca_lanes_type names;
  snprintf(names.suffix, sizeof names.suffix, "%sx%d", ca_dtype_name(dtype), lanes);
  if (ca_dtype_kind(dtype) == CA_COMPLEX)
    memcpy(names.type, names.suffix, sizeof names.type);
  else // a precision of 0 prints nothing for 0
    snprintf(names.type, sizeof names.type, "%s%.0d", ca_dtypes[dtype].element,
             lanes == 1 ? 0 : lanes);
  return names;
}

static const char *const kind_names[] = {"KIND_BOOLEAN", "KIND_INTEGER", "KIND_REAL",
                                         "KIND_COMPLEX"};

typedef struct digits {
  char text[12];
} digits;

static digits digits_of(int number) {
  digits result;
  snprintf(result.text, sizeof result.text, "%d", number);
  return result;
}

// Renders a template with the holes that describe a type, a type to cast from, and a name.
static bool render_typed(ca_libraries *libraries, struct ca_instance instance, const char *name) {
  ca_dtype dtype = instance.dtype, part = ca_dtype_part(dtype), from = instance.from;
  int part_size = ca_dtype_size(part);
  ca_lanes_type own = ca_lanes_type_of(dtype, instance.lanes);
  ca_lanes_type parts = ca_lanes_type_of(part, instance.lanes);
  ca_lanes_type origin = ca_lanes_type_of(from, instance.lanes);
  digits lanes = digits_of(instance.lanes), bits = digits_of(8 * part_size);
  ca_hole holes[] = {
      {"name", name},
      {"type", own.type},
      {"suffix", own.suffix},
      {"element", ca_dtypes[dtype].element},
      {"kind", kind_names[ca_dtype_kind(dtype)]},
      {"lanes", lanes.text},
      {"bits", bits.text},
      {"signed", ca_dtypes[dtype].is_signed ? "1" : "0"},
      {"part", ca_dtypes[part].element},
      {"part_suffix", parts.suffix},
      {"mask", ca_dtypes[ca_dtype_integer(part_size, true)].element},
      {"from_type", origin.type},
      {"from_suffix", origin.suffix},
      {"from_kind", kind_names[ca_dtype_kind(from)]},
      {"from_part", ca_dtypes[ca_dtype_part(from)].element},
  };
  if (instance.made)
    return ca_source_render(libraries->source, instance.made, holes, CA_COUNT(holes),
                            libraries->error);
  return ca_render_embedded(libraries->source, instance.template, holes, CA_COUNT(holes),
                            libraries->error);
}

static bool is_new(ca_libraries *libraries, struct ca_instance wanted) {
  for (const struct ca_instance *held = libraries->instances;
       held < libraries->instances + libraries->count; held++)
    if (held->dtype == wanted.dtype && held->from == wanted.from && held->lanes == wanted.lanes &&
        strcmp(held->template, wanted.template) == 0)
      return false;
  if (libraries->count < CA_MOST_INSTANCES) libraries->instances[libraries->count++] = wanted;
  return true;
}

// Puts a template between the definition and the removal of the macros that stand for its type.
static bool add_instance(ca_libraries *libraries, struct ca_instance wanted) {
  if (!is_new(libraries, wanted)) return true;
  struct ca_instance open = {"element/open.cl", wanted.dtype, wanted.from, wanted.lanes, NULL};
  struct ca_instance close = {"element/close.cl", wanted.dtype, wanted.from, wanted.lanes, NULL};
  return render_typed(libraries, open, "") && render_typed(libraries, wanted, "") &&
         render_typed(libraries, close, "");
}

static bool instantiate(ca_libraries *libraries, const char *template, ca_dtype from,
                        ca_dtype dtype, int lanes) {
  return add_instance(libraries, (struct ca_instance){template, dtype, from, lanes, NULL});
}

bool ca_need_type(ca_libraries *libraries, ca_dtype dtype, int lanes) {
  static const char *const templates[] = {"element/integer.cl", "element/integer.cl",
                                          "element/real.cl", "element/complex.cl"};
  ca_dtype part = ca_dtype_part(dtype);
  return (part == dtype || ca_need_type(libraries, part, lanes)) &&
         instantiate(libraries, templates[ca_dtype_kind(dtype)], dtype, dtype, lanes);
}

bool ca_need_library(ca_libraries *libraries, const char *template, ca_dtype dtype, int lanes) {
  return ca_need_type(libraries, dtype, lanes) &&
         instantiate(libraries, template, dtype, dtype, lanes);
}

bool ca_need_made(ca_libraries *libraries, const ca_made_code *made, ca_dtype dtype, int lanes) {
  return ca_need_type(libraries, made->scalar_type, 1) && ca_need_type(libraries, dtype, lanes) &&
         add_instance(libraries, (struct ca_instance){made->library.name, dtype, dtype, lanes,
                                                      &made->library});
}

bool ca_need_cast(ca_libraries *libraries, ca_dtype from, ca_dtype to, int lanes) {
  return ca_need_type(libraries, from, lanes) && ca_need_type(libraries, to, lanes) &&
         instantiate(libraries, "element/cast.cl", from, to, lanes);
}

bool ca_name_type(ca_libraries *libraries, const char *name, ca_dtype dtype, int lanes) {
  return ca_need_type(libraries, dtype, lanes) &&
         render_typed(libraries, (struct ca_instance){"fuse/type.cl", dtype, dtype, lanes, NULL},
                      name);
}
