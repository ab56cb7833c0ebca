#include "fuse/evaluate.h"
#include "fuse/write.h"
#include "translate/run.h"
#include "translate/translator.h"

#include <inttypes.h>
#include <string.h>

static ca_dtype argument_dtype(const ca_translation *translation, int a) {
  ca_dtype dtype = translation->request.dtypes[a];
  return translation->request.is_scalar[a] && ca_dtype_kind(dtype) == CA_REAL ? translation->real
                                                                              : dtype;
}

static const char *taker_of(ca_dtype dtype) {
  return ca_dtype_kind(dtype) == CA_REAL ? "LUA_TAKE_REAL" : "LUA_TAKE_INTEGER";
}

// The lists that kernels/translate/lanes.cl needs for the arguments.
enum { PARAMETERS, UNPACKING, VALUES, LIST_COUNT };

static void list_arguments(const ca_translation *translation, ca_text *lists) {
  for (int a = 0; a < translation->request.count; a++) {
    ca_dtype dtype = argument_dtype(translation, a);
    const char *element = ca_dtypes[dtype].element;
    ca_text_printf(&lists[PARAMETERS], ", VECTOR(%s) x%d", element, a);
    ca_text_printf(&lists[UNPACKING], "LUA_UNPACK(%s, unpack_%sx, x%d); ", element,
                   ca_dtype_name(dtype), a);
    ca_text_printf(&lists[VALUES], "%s, ",
                   ca_value_from_element(dtype, ca_format("x%d_lanes[lane]", a).text).text);
  }
}

static bool render_lanes(const ca_translation *translation, int result, const char *name,
                         ca_source *source) {
  ca_text lists[LIST_COUNT] = {0}, error = {0};
  list_arguments(translation, lists);
  ca_label number = ca_format("%d", result);
  ca_hole holes[] = {{"code", ca_text_string(&translation->code)},
                     {"name", name},
                     {"loops", translation->loops ? "1" : "0"},
                     {"parameters", ca_text_string(&lists[PARAMETERS])},
                     {"unpacking", ca_text_string(&lists[UNPACKING])},
                     {"values", ca_text_string(&lists[VALUES])},
                     {"result", number.text},
                     {"take", taker_of(translation->results[result])}};
  bool rendered = ca_render_embedded(source, "translate/lanes.cl", holes, CA_COUNT(holes), &error);
  ca_text_free(&error);
  for (int l = 0; l < LIST_COUNT; l++) {
    rendered &= !lists[l].failed;
    ca_text_free(&lists[l]);
  }
  return rendered;
}

static bool make_op(ca_translation *translation, int result) {
  ca_lanes_op *lanes = &translation->lanes[result];
  if (lanes->op.name) return true;
  ca_hash key = ca_hash_add(translation->key, &translation->request, sizeof translation->request);
  uint64_t content = ca_hash_add(key, &result, sizeof result).low;
  ca_label label = ca_format("lua_%016" PRIx64, content);
  const char *name = ca_arena_copy(&translation->arena, label.text, strlen(label.text));
  ca_source source = {0};
  size_t length = name && render_lanes(translation, result, name, &source) ? source.text.length : 0;
  const char *text = length ? ca_arena_copy(&translation->arena, source.text.bytes, length) : NULL;
  ca_source_free(&source);
  if (!text) return false;
  lanes->code = (ca_made_code){
      &translation->counted, {name, text, length}, content, translation->real, translation->loops};
  int cost = translation->loops ? CA_MOST_COST : (int)ca_min(translation->cost, CA_MOST_COST);
  lanes->op = (ca_element_op){name, NULL, cost, true, &lanes->code};
  return true;
}

// Returns their count, which may pass the room in `operands`.
static int list_operands(const ca_closure *closure, const ca_value *arguments, int64_t size,
                         ca_operand *operands) {
  const ca_translation *translation = closure->translation;
  int count = 0;
  for (int c = 0; c < translation->capture_count; c++)
    if (translation->captures[c].is_argument && count++ < CA_MOST_OPERANDS)
      operands[count - 1] = ca_closure_number(closure, c);
  if (translation->loops && count++ < CA_MOST_OPERANDS)
    operands[count - 1] = (ca_operand){CA_UNIFORM_OPERAND, CA_INT64, .value.i64 = size};
  for (int a = 0; a < translation->request.count; a++) {
    const ca_array *array = arguments[a].array;
    ca_operand operand = {array ? CA_ARRAY_OPERAND : CA_CONSTANT_OPERAND,
                          argument_dtype(translation, a), .array = array};
    if (!array)
      (void)ca_scalar_store(closure->device->runtime, &arguments[a].scalar, operand.dtype,
                            &operand.value);
    if (count++ < CA_MOST_OPERANDS) operands[count - 1] = operand;
  }
  return count;
}

static const char *const argument_names[CA_MOST_LUA_ARGUMENTS] = {"x0", "x1", "x2", "x3", "x4",
                                                                  "x5", "x6", "x7", "x8", "x9"};
static const char *const result_names[CA_MOST_LUA_RESULTS] = {"y0", "y1", "y2", "y3", "y4", "y5"};

static void write_loads(const void *recipe, ca_text *text) {
  const ca_request *request = recipe;
  for (int a = 0; a < request->count; a++)
    ca_text_printf(text, "%s, ",
                   ca_value_from_element(request->dtypes[a], ca_format("x%d(i)", a).text).text);
}

static void write_stores(const void *recipe, ca_text *text) {
  const ca_dtype *dtypes = recipe;
  for (int v = 0; dtypes[v] != CA_DTYPE_COUNT; v++)
    ca_text_printf(text, "y%d(i, %s(out[%d]), 1); ", v, taker_of(dtypes[v]), v);
}

// One lane at a time, so the argument must have a buffer.
static ca_status stage(const ca_closure *closure, const ca_value *argument, ca_dtype dtype,
                       const ca_shape *shape, ca_array *staged) {
  if (argument->array)
    ca_array_share(argument->array, staged);
  else
    CA_TRY(ca_fill(closure->device, dtype, &(ca_shape){0}, &argument->scalar, staged));
  CA_TRY(ca_check_same_device(closure->device, staged));
  CA_TRY(ca_evaluate(staged));
  ca_array wide;
  CA_TRY(ca_view_broadcast(staged, shape, &wide));
  ca_array_share(&wide, staged);
  return CA_OK;
}

static ca_status run_now(const ca_closure *closure, const ca_value *arguments, ca_array *staged,
                         const ca_shape *shape, ca_array *const *results) {
  const ca_translation *translation = closure->translation;
  ca_fused_hole holes[1 + CA_MOST_LUA_ARGUMENTS + CA_MOST_LUA_RESULTS] = {
      ca_type_hole("lua_float", translation->real, 1)};
  ca_dtype dtypes[CA_MOST_LUA_RESULTS + 1];
  int count = 1, v = 0;
  CA_TRY(ca_closure_prepare(closure));
  for (int a = 0; a < translation->request.count; a++) {
    CA_TRY(stage(closure, &arguments[a], argument_dtype(translation, a), shape, &staged[a]));
    holes[count++] = ca_load_hole(argument_names[a], &staged[a], 1, 0);
  }
  for (; v < translation->result_count; v++) {
    CA_TRY(ca_array_new(closure->device, dtypes[v] = translation->results[v], shape, results[v]));
    holes[count++] = ca_write_hole(result_names[v], results[v], 1, 0);
  }
  dtypes[v] = CA_DTYPE_COUNT;
  int64_t size = ca_shape_size(shape);
  if (size == 0) return CA_OK;
  int64_t span = ca_closure_span(closure, size);
  ca_kernel kernel;
  ca_kernel_begin(&kernel, closure->device, "translate/elements.cl",
                  ca_profile_group(&closure->device->profile));
  ca_kernel_fill_with(&kernel, "loads", write_loads, &translation->request, sizeof(ca_request));
  ca_kernel_fill_with(&kernel, "stores", write_stores, dtypes, v * sizeof *dtypes);
  ca_kernel_index(&kernel, size);
  ca_kernel_index(&kernel, span);
  ca_kernel_reach(&kernel, size + span);
  CA_TRY(ca_closure_launch(closure, &kernel, ca_divide_up(size, span), holes, count));
  return translation->can_fail ? ca_closure_check(closure, shape, &(ca_report){0}) : CA_OK;
}

static ca_status run_at_once(const ca_closure *closure, const ca_value *arguments,
                             const ca_shape *shape, ca_array *const *results) {
  ca_array staged[CA_MOST_LUA_ARGUMENTS] = {0};
  ca_status status = run_now(closure, arguments, staged, shape, results);
  for (int a = 0; a < CA_MOST_LUA_ARGUMENTS; a++) ca_array_release(&staged[a]);
  return status;
}

ca_status ca_vectorized(const ca_closure *closure, const ca_value *arguments,
                        ca_array *const *results) {
  ca_translation *translation = closure->translation;
  ca_runtime *runtime = closure->device->runtime;
  ca_shape shape = {0};
  for (int a = 0; a < translation->request.count; a++)
    if (arguments[a].array) CA_TRY(ca_shape_broadcast(runtime, &shape, &arguments[a].array->shape));
  CA_TRY(ca_shape_check(runtime, &shape, 1));
  if (translation->can_fail || translation->uses_arrays)
    return run_at_once(closure, arguments, &shape, results);
  ca_operand operands[CA_MOST_OPERANDS];
  int count = list_operands(closure, arguments, ca_shape_size(&shape), operands);
  if (count > CA_MOST_OPERANDS) return run_at_once(closure, arguments, &shape, results);
  for (int v = 0; v < translation->result_count; v++) {
    if (!make_op(translation, v)) return CA_NO_HOST_MEMORY(runtime);
    ca_dtype dtype = translation->results[v];
    ca_element_call call = {&translation->lanes[v].op, dtype, dtype, operands, count};
    CA_TRY(ca_node_elementwise(closure->device, &call, &shape, results[v]));
  }
  return CA_OK;
}
