#include "translate/launch.h"

#include "device/cache.h"
#include "fuse/evaluate.h"
#include "fuse/write.h"
#include "translate/translator.h"

#include <inttypes.h>
#include <string.h>

static const ca_array *array_at(const ca_closure *closure, int c) {
  bool is_used = closure->translation->captures[c].is_argument;
  return is_used && closure->found[c].kind == CA_FOUND_ARRAY ? closure->found[c].array : NULL;
}

ca_status ca_closure_prepare(const ca_closure *closure) {
  const ca_translation *translation = closure->translation;
  for (int c = 0; c < translation->capture_count; c++) {
    if (!array_at(closure, c)) continue;
    CA_TRY(ca_check_same_device(closure->device, array_at(closure, c)));
    CA_TRY(ca_evaluate(array_at(closure, c)));
  }
  for (int c = 0; c < translation->capture_count; c++)
    if (translation->captures[c].is_written) CA_TRY(ca_prepare_write(array_at(closure, c)));
  return CA_OK;
}

ca_operand ca_closure_number(const ca_closure *closure, int capture) {
  const ca_scalar *number = &closure->found[capture].number;
  ca_operand operand = {.kind = CA_UNIFORM_OPERAND,
                        .dtype = number->kind == CA_REAL ? closure->translation->real : CA_INT64};
  (void)ca_scalar_store(closure->device->runtime, number, operand.dtype, &operand.value);
  return operand;
}

static void add_long(ca_kernel *kernel, int64_t value) {
  ca_kernel_bytes(kernel, &value, sizeof value);
}

static void add_array(ca_kernel *kernel, const ca_array *array) {
  ca_kernel_buffer(kernel, ca_array_buffer(array));
  add_long(kernel, array->offset);
  for (int axis = 0; axis < array->shape.ndim; axis++) {
    add_long(kernel, array->shape.dims[axis]);
    if (axis < array->shape.ndim - 1 || array->strides[axis] != 1)
      add_long(kernel, array->strides[axis]);
  }
}

static void add_captures(const ca_closure *closure, ca_kernel *kernel) {
  for (int c = 0; c < closure->translation->capture_count; c++) {
    if (array_at(closure, c)) {
      add_array(kernel, array_at(closure, c));
    } else if (closure->translation->captures[c].is_argument) {
      ca_operand number = ca_closure_number(closure, c);
      ca_kernel_bytes(kernel, &number.value, ca_dtype_size(number.dtype));
    }
  }
}

static bool writes_shared_storage(const ca_closure *closure) {
  const ca_translation *translation = closure->translation;
  for (int w = 0; w < translation->capture_count; w++)
    for (int c = 0; translation->captures[w].is_written && c < translation->capture_count; c++)
      if (c != w && array_at(closure, c) &&
          array_at(closure, c)->storage == array_at(closure, w)->storage)
        return true;
  return false;
}

static const ca_hash REPORT_KEY = {.low = 0x7265706f7274};

static void release_report(void *buffer) { ca_buffer_release(&(ca_buffer *){buffer}); }

// It holds zeros between calls, so a call that fails nowhere need not clear it.
static ca_status find_report(ca_device *device, ca_buffer **buffer) {
  if ((*buffer = ca_cache_find(device, REPORT_KEY))) return CA_OK;
  CA_SCOPED_BUFFER(made);
  CA_TRY(ca_buffer_new(device, sizeof(ca_report), &made));
  CA_TRY(ca_buffer_write(made, 0, sizeof(ca_report), &(ca_report){0}));
  ca_buffer_mark_cached(made);
  ca_cache_add(device, (ca_cached){REPORT_KEY, made, release_report, 0});
  made = NULL;
  *buffer = ca_cache_find(device, REPORT_KEY);
  return *buffer ? CA_OK : CA_NO_HOST_MEMORY(device->runtime);
}

static void write_code(const void *key, ca_text *text) {
  const ca_translation *translation =
      (const ca_translation *)((const char *)key - offsetof(ca_translation, key));
  ca_text_add(text, ca_text_string(&translation->code));
}

ca_status ca_closure_launch(const ca_closure *closure, ca_kernel *kernel, int64_t groups,
                            const ca_fused_hole *holes, int hole_count) {
  const ca_translation *translation = closure->translation;
  ca_buffer *report;
  CA_TRY(find_report(closure->device, &report));
  ca_kernel_fill_with(kernel, "code", write_code, &translation->key, sizeof translation->key);
  ca_kernel_fill_text(kernel, "restrict", writes_shared_storage(closure) ? "" : "restrict");
  ca_kernel_buffer(kernel, report);
  add_captures(closure, kernel);
  return ca_launch_fused(kernel, groups, holes, hole_count);
}

static ca_label position_label(int64_t position, const ca_shape *shape) {
  if (!shape || shape->ndim == 0) return (ca_label){""};
  if (shape->ndim == 1) return ca_format(" (at position %" PRId64 ")", position + 1);
  ca_shape at = *shape;
  for (int axis = shape->ndim - 1; axis >= 0; position /= shape->dims[axis--])
    at.dims[axis] = position % shape->dims[axis] + 1;
  return ca_format(" (at position %s)", ca_shape_label(&at).text);
}

ca_status ca_closure_check(const ca_closure *closure, const ca_shape *shape, ca_report *report) {
  ca_buffer *buffer;
  CA_TRY(find_report(closure->device, &buffer));
  CA_TRY(ca_buffer_read(buffer, 0, sizeof *report, report));
  if (report->failure || report->remark)
    CA_TRY(ca_buffer_write(buffer, 0, sizeof *report, &(ca_report){0}));
  const ca_text *failures = &closure->translation->failures;
  if (!report->failure || (size_t)report->failure > failures->length) return CA_OK;
  const ca_quantity *at = (const ca_quantity *)(failures->bytes + report->failure - 1);
  ca_label miss = {""};
  if (at->capture)
    miss = ca_format(": %" PRId64 ", with length %" PRId64, report->index,
                     array_at(closure, at->capture)->shape.dims[at->axis]);
  return CA_FAIL(closure->device->runtime, CA_BAD_INPUT, "%s%s%s", (const char *)(at + 1),
                 miss.text, position_label(report->position, shape).text);
}
