// Indexing. Tables are read on the host, by constant keys; arrays on the device, by checked
// indices.
#include "translate/translator.h"

#include <inttypes.h>
#include <string.h>

static const ca_found *found_at(const ca_frame *frame, int capture) {
  return &frame->translator->host->found[capture];
}

static ca_label name_of(const ca_frame *frame, int capture) {
  return ca_capture_name(frame->translator->translation, capture);
}

// Makes the array in register `r` an argument of the kernel.
static const ca_array *use_array(ca_frame *frame, int r) {
  ca_type type = frame->types[r];
  const ca_found *found = found_at(frame, type.which);
  if (found->kind != CA_FOUND_ARRAY)
    ca_refuse_here(frame, "attempt to index '%s', a function", name_of(frame, type.which).text);
  if (ca_dtype_kind(found->array->dtype) == CA_COMPLEX)
    ca_refuse_here(frame, "'%s' is complex, and Lua's numbers are not: use its :real() and :imag()",
                   name_of(frame, type.which).text);
  if (found->array->shape.ndim == 0)
    ca_refuse_here(frame, "'%s' has no axes: capture its :item()", name_of(frame, type.which).text);
  frame->translator->translation->captures[type.which].is_argument = true;
  frame->translator->translation->uses_arrays = true;
  return found->array;
}

// Returns the C for an index's position from 0. A small array can be read at a clamped position, so
// its check waits, unless the index is a constant: that check leaves the loops anyway.
static ca_label checked_position(ca_frame *frame, int index, ca_quantity axis) {
  const ca_array *array = found_at(frame, axis.capture)->array;
  ca_type type = frame->types[index];
  bool is_small = ca_is_small_array(array);
  if (is_small && frame->writing &&
      ca_is_surely_within(frame->translator, type.bounds.limits, axis))
    return ca_format("((long)r%d.low - 1)", index);
  bool waits = is_small && frame->at.op != OP_GETI && frame->at.op != OP_SETI;
  int number = frame->translator->index_count++;
  ca_write(frame, "  const lua_index i%d = lua_index_%s(%s, scope->c%d_length%d, %d);\n", number,
           is_small && ca_is_narrow(type) ? "narrow" : "wide", ca_integer_in(frame, index).text,
           axis.capture, axis.axis, type.bounds.natural);
  ca_label along =
      array->shape.ndim == 1 ? (ca_label){""} : ca_format("axis %d of ", axis.axis + 1);
  ca_label name = name_of(frame, axis.capture);
  ca_postpone_check(frame, number, axis,
                    ca_format("an index is out of range for %s'%s'", along.text, name.text).text);
  if (!waits) ca_write_postponed(frame);
  return ca_format("%si%d.%s", is_small ? "(long)(uint)" : "", number,
                   waits ? "clamped" : "position");
}

// Returns the C for how far `key` leads into the array or row in register `r`.
static ca_label step_into(ca_frame *frame, int r, int key) {
  const ca_array *array = use_array(frame, r);
  int c = frame->types[r].which, axis = frame->types[r].depth;
  int index = ca_need_integer(frame, key, 0, "index an array with");
  ca_label position = checked_position(frame, index, (ca_quantity){c, axis});
  if (axis == array->shape.ndim - 1 && array->strides[axis] == 1) return position;
  return ca_format("%s * %sscope->c%d_stride%d", position.text,
                   ca_is_small_array(array) ? "(int)" : "", c, axis);
}

static void read_element(ca_frame *frame, int r, int key) {
  ca_label step = step_into(frame, r, key);
  ca_type row = frame->types[r];
  const ca_array *array = found_at(frame, row.which)->array;
  ca_label element = ca_format("(scope->c%d + r%d.i)[%s]", row.which, r, step.text);
  if (++row.depth < array->shape.ndim)
    ca_set(frame, frame->at.a, row, "LUA(integer)(r%d.i + %s)", r, step.text);
  else
    ca_set(frame, frame->at.a, ca_type_of_element(array->dtype), "%s",
           ca_value_from_element(array->dtype, element.text).text);
}

static void read_field(ca_frame *frame, int r, int k) {
  ca_type type = frame->types[r];
  const char *name = ca_constant_at(frame, k)->string;
  if (!name) ca_refuse_here(frame, "the bytecode has a field with no name");
  bool is_property = !strcmp(name, "shape") || !strcmp(name, "size") || !strcmp(name, "ndim");
  ca_found_kind kind = found_at(frame, type.which)->kind;
  if (kind != CA_FOUND_TABLE && (kind != CA_FOUND_ARRAY || type.depth || !is_property))
    ca_refuse_here(frame, "a device can't use the method or field '%s' of '%s'", name,
                   name_of(frame, type.which).text);
  ca_set_captured(frame, frame->at.a,
                  ca_capture_at(frame, (ca_path){CA_FIELD, type.which, 0, name}));
}

static void read_by_register(ca_frame *frame, int r, int key) {
  int capture = frame->types[r].which;
  ca_type type = ca_type_at(frame, key);
  if (type.may == CA_MAY_STRING && type.which != CA_UNKNOWN)
    read_field(frame, r, type.which);
  else if (found_at(frame, capture)->kind == CA_FOUND_TABLE)
    ca_refuse_here(frame, "'%s' is a Lua table, which takes only constant keys: make it a ca.array",
                   name_of(frame, capture).text);
  else
    read_element(frame, r, key);
}

void ca_translate_read(ca_frame *frame) {
  ca_instruction at = frame->at;
  int r = at.op == OP_GETUPVAL ? at.a : at.op == OP_GETTABUP ? frame->width - 2 : at.b;
  if (at.op == OP_GETUPVAL || at.op == OP_GETTABUP) ca_set_upvalue(frame, r, at.b);
  if (at.op == OP_GETUPVAL) return;
  int capture = ca_need_object(frame, r, "index");
  if (at.op == OP_SELF) ca_move(frame, at.a + 1, r);
  if (at.op == OP_GETTABLE || (at.op == OP_SELF && !at.k))
    read_by_register(frame, r, at.c);
  else if (at.op != OP_GETI)
    read_field(frame, r, at.c);
  else if (found_at(frame, capture)->kind == CA_FOUND_TABLE)
    ca_set_captured(frame, at.a, ca_capture_at(frame, (ca_path){CA_ELEMENT, capture, at.c, NULL}));
  else
    read_element(frame, r, ca_spare_integer(frame, at.c));
}

// As on the host, fractions are cut toward zero, and what does not fit is an error.
static ca_label element_for(ca_frame *frame, int value, int capture, ca_dtype dtype) {
  int may = ca_type_at(frame, value).may;
  if (!ca_only(may, CA_MAY_NUMBER | CA_MAY_BOOLEAN)) ca_need_number(frame, value, "store");
  if (dtype == CA_BOOL) return ca_format("r%d.f != 0", value);
  if (ca_dtype_kind(dtype) == CA_REAL) return ca_format("r%d.f", value);
  int bits = 8 * ca_dtype_size(dtype), is_signed = ca_dtypes[dtype].is_signed;
  if (may & CA_MAY_FLOAT || (may & CA_MAY_INTEGER && !ca_integers_fit(frame->types[value], dtype)))
    ca_fail_if(frame, ca_format("!LUA(fits)(r%d, %d, %d)", value, bits, is_signed).text,
               ca_format("a value does not fit in '%s', which is %s", name_of(frame, capture).text,
                         ca_dtype_name(dtype))
                   .text);
  return ca_format("LUA(bits)(r%d)", value);
}

void ca_translate_write(ca_frame *frame) {
  ca_instruction at = frame->at;
  ca_translation *translation = frame->translator->translation;
  int capture = ca_need_object(frame, at.a, "index");
  if (found_at(frame, capture)->kind != CA_FOUND_ARRAY || at.op == OP_SETFIELD)
    ca_refuse_here(frame, "a device can't assign to a field of '%s': write into an array",
                   name_of(frame, capture).text);
  if (translation->request.purpose != CA_FOR_INDICES)
    ca_refuse_here(frame, "only the body of ca.parallel can write into an array");
  ca_label step = step_into(frame, at.a, at.op == OP_SETI ? ca_spare_integer(frame, at.b) : at.b);
  const ca_array *array = found_at(frame, capture)->array;
  if (frame->types[at.a].depth + 1 < array->shape.ndim)
    ca_refuse_here(frame, "a device can't assign to a whole row of '%s': index every axis",
                   name_of(frame, capture).text);
  translation->captures[capture].is_written = true;
  ca_label element =
      element_for(frame, at.k ? ca_spare_constant(frame, at.c) : at.c, capture, array->dtype);
  ca_write_postponed(frame);
  ca_write(frame, "  (scope->c%d + r%d.i)[%s] = (%s)(%s);\n", capture, at.a, step.text,
           ca_dtypes[array->dtype].element, element.text);
}

void ca_translate_length(ca_frame *frame) {
  ca_instruction at = frame->at;
  int capture = ca_need_object(frame, at.b, "get the length of");
  if (found_at(frame, capture)->kind == CA_FOUND_TABLE) {
    ca_set_captured(frame, at.a, ca_capture_at(frame, (ca_path){CA_LENGTH, capture, 0, NULL}));
    return;
  }
  ca_quantity length = {capture, frame->types[at.b].depth};
  bool is_small = ca_is_small_array(use_array(frame, at.b));
  ca_set(frame, at.a,
         is_small ? ca_type_of_quantity(frame->translator->translation, length, true)
                  : ca_plain(CA_MAY_INTEGER),
         "LUA(integer)(scope->c%d_length%d)", capture, frame->types[at.b].depth);
}
