// Translates the outermost function, chooses its types, and puts the code together.
#include "device/kernel.h"
#include "template/embedded.h"
#include "translate/translator.h"

#include <inttypes.h>
#include <stdlib.h>

// OpenCL promises 1024 bytes of arguments, and a kernel has some of its own.
enum { MOST_CAPTURED_ARGUMENTS = 100 };

static void destroy(ca_counted *counted) {
  ca_translation *translation = (ca_translation *)counted;
  ca_arena_free(&translation->scratch);
  ca_arena_free(&translation->arena);
  ca_text_free(&translation->functions);
  ca_text_free(&translation->failures);
  ca_text_free(&translation->code);
  free(counted);
}

ca_translation *ca_translation_new(const ca_request *request) {
  ca_translation *translation = calloc(1, sizeof *translation);
  if (!translation) return NULL;
  translation->counted = (ca_counted){1, destroy};
  translation->request = *request;
  translation->capture_count = 1;
  return translation;
}

ca_label ca_value_from_element(ca_dtype dtype, const char *element) {
  static const char *const makers[] = {"boolean", "integer", "real"};
  return ca_format("LUA(%s)(%s)", makers[ca_dtype_kind(dtype)], element);
}

// As with operators, float32 arrays keep their precision beside Lua's floats.
static ca_dtype choose_real(const ca_translation *translation, const ca_host *host) {
  const ca_request *request = &translation->request;
  if (request->real != CA_DTYPE_COUNT) return request->real;
  unsigned seen = 0;
  for (int a = 0; a < request->count; a++)
    if (!request->is_scalar[a]) seen |= 1u << request->dtypes[a];
  for (int c = 0; c < translation->capture_count; c++)
    if (host->found[c].kind == CA_FOUND_ARRAY && translation->captures[c].is_argument)
      seen |= 1u << host->found[c].array->dtype;
  return seen >> CA_FLOAT64 & 1   ? CA_FLOAT64
         : seen >> CA_FLOAT32 & 1 ? CA_FLOAT32
                                  : request->default_real;
}

static const char *choose_results(ca_translation *translation, const ca_typed_variant *variant) {
  if (variant->result_count == 0) return "returns nothing";
  if (variant->result_count > CA_MOST_LUA_RESULTS) return "returns more than 6 values";
  for (int v = 0; v < variant->result_count; v++) {
    int may = variant->results[v].may & ~CA_MAY_NIL;
    if (!may) return "returns nil, which an array can't hold";
    if (may & CA_MAY_OBJECT) return "returns a table, an array or a function, and not a number";
    if (may & CA_MAY_BOOLEAN && may & CA_MAY_NUMBER)
      return "returns booleans and numbers, and an array holds only one of the two";
    translation->results[v] = may & CA_MAY_BOOLEAN ? CA_BOOL
                              : may & CA_MAY_REAL  ? translation->real
                                                   : CA_INT64;
  }
  return NULL;
}

// The captured values as a kernel's parameters, as the scope's fields, and as their initializers.
typedef struct scope {
  ca_text parameters, fields, values;
  int count;
} scope;

static void declare(scope *scope, const char *type, ca_label name) {
  ca_text_printf(&scope->parameters, ", %s %s", type, name.text);
  ca_text_printf(&scope->fields, "%s %s; ", type, name.text);
  ca_text_printf(&scope->values, "%s, ", name.text);
  scope->count++;
}

// translate/launch.c passes the arguments in this order.
static void declare_array(scope *scope, int c, const ca_array *array, bool is_written) {
  ca_label type =
      ca_format("global %s%s *", is_written ? "" : "const ", ca_dtypes[array->dtype].element);
  ca_text_printf(&scope->parameters, ", %sLUA_RESTRICT c%d, long c%d_offset", type.text, c, c);
  ca_text_printf(&scope->fields, "%sc%d; ", type.text, c);
  ca_text_printf(&scope->values, "c%d + c%d_offset, ", c, c);
  scope->count += 2;
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    declare(scope, "long", ca_format("c%d_length%d", c, axis));
    if (axis < array->shape.ndim - 1 || array->strides[axis] != 1)
      declare(scope, "long", ca_format("c%d_stride%d", c, axis));
  }
}

static void declare_captures(const ca_translation *translation, const ca_host *host, scope *scope) {
  for (int c = 0; c < translation->capture_count; c++) {
    const ca_found *found = &host->found[c];
    if (!translation->captures[c].is_argument) continue;
    if (found->kind == CA_FOUND_ARRAY)
      declare_array(scope, c, found->array, translation->captures[c].is_written);
    else
      declare(scope, found->kind == CA_FOUND_REAL ? "LUA_REAL" : "long", ca_format("c%d", c));
  }
}

static bool render_unit(ca_translation *translation, const scope *scope) {
  ca_hash key = ca_hash_add((ca_hash){0}, &translation->real, sizeof translation->real);
  key = ca_hash_add_string(key, ca_text_string(&translation->functions));
  key = ca_hash_add_string(key, ca_text_string(&scope->parameters));
  translation->key = key;
  ca_label id = ca_format("%016" PRIx64, key.low);
  ca_hole holes[] = {{"id", id.text},
                     {"real", ca_dtypes[translation->real].element},
                     {"dtype", ca_dtype_name(translation->real)},
                     {"bits", translation->real == CA_FLOAT32 ? "32" : "64"},
                     {"parameters", ca_text_string(&scope->parameters)},
                     {"fields", ca_text_string(&scope->fields)},
                     {"values", ca_text_string(&scope->values)},
                     {"functions", ca_text_string(&translation->functions)}};
  ca_source source = {.find_include = ca_embedded_find};
  ca_text error = {0};
  bool rendered = ca_render_embedded(&source, "translate/unit.cl", holes, CA_COUNT(holes), &error);
  const ca_text *parts[] = {&translation->functions, &translation->failures, &scope->parameters,
                            &scope->fields, &scope->values};
  for (int p = 0; p < CA_COUNT(parts); p++) rendered &= !parts[p]->failed;
  ca_text_add(&translation->code, ca_text_string(&source.text));
  ca_source_free(&source);
  ca_text_free(&error);
  return rendered && !translation->code.failed;
}

static ca_status assemble(ca_runtime *runtime, const ca_host *host, ca_translation *translation) {
  scope scope = {0};
  declare_captures(translation, host, &scope);
  bool rendered = render_unit(translation, &scope);
  ca_text_free(&scope.parameters);
  ca_text_free(&scope.fields);
  ca_text_free(&scope.values);
  ca_text_free(&translation->functions);
  if (scope.count > MOST_CAPTURED_ARGUMENTS)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "the captured numbers and arrays take %d of a kernel's %d arguments: put some "
                   "of them into one array",
                   scope.count, MOST_CAPTURED_ARGUMENTS);
  return rendered ? CA_OK : CA_NO_HOST_MEMORY(runtime);
}

static ca_status finish(ca_runtime *runtime, const ca_host *host, ca_translation *translation,
                        const ca_typed_variant *variant) {
  if (variant->refusal) return CA_FAIL(runtime, CA_BAD_INPUT, "%s", variant->refusal);
  const ca_prototype *prototype = translation->captures[0].prototype;
  translation->real = choose_real(translation, host);
  translation->cost = variant->cost;
  translation->result_count = variant->result_count;
  const char *fault = NULL;
  if (translation->request.purpose == CA_FOR_ELEMENTS) fault = choose_results(translation, variant);
  if (translation->request.purpose == CA_FOR_ORDER && variant->result_count == 0)
    fault = "returns nothing";
  if (fault)
    return CA_FAIL(runtime, CA_BAD_INPUT, "%s: the function %s", ca_place_of(prototype, 0).text,
                   fault);
  ca_text_printf(&translation->functions, "LUA_ENTRY(%d, %d)\n", translation->request.count,
                 prototype->parameter_count);
  return assemble(runtime, host, translation);
}

ca_status ca_translate(ca_runtime *runtime, ca_host *host, ca_translation *translation) {
  const ca_request *request = &translation->request;
  ca_type arguments[CA_MOST_LUA_ARGUMENTS];
  for (int a = 0; a < request->count; a++) {
    if (ca_dtype_kind(request->dtypes[a]) == CA_COMPLEX)
      return CA_FAIL(runtime, CA_BAD_INPUT,
                     "a compiled function takes no complex numbers: pass :real() and :imag()");
    bool is_small = request->purpose == CA_FOR_INDICES && request->dtypes[a] == CA_INT32;
    arguments[a] =
        is_small ? ca_type_of_position(translation, a) : ca_type_of_element(request->dtypes[a]);
  }
  ca_translator translator = {translation, host, .scratch = &translation->scratch};
  const ca_typed_variant *variant =
      ca_variant_for(&translator, NULL, 0, arguments, request->count, &(ca_inherited){0});
  ca_status status = variant && !translation->arena.failed
                         ? finish(runtime, host, translation, variant)
                         : CA_NO_HOST_MEMORY(runtime);
  ca_arena_free(translator.scratch);
  return status;
}
