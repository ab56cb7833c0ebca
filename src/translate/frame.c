// Registers, and the code and the checks that are written for them.
#include "template/literal.h"
#include "translate/translator.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FORMAT_INTO(text, size, format)                                                            \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  vsnprintf(text, size, format, arguments);                                                        \
  va_end(arguments)

ca_label ca_format(const char *format, ...) {
  ca_label label;
  FORMAT_INTO(label.text, sizeof label.text, format);
  return label;
}

void ca_refuse_here(ca_frame *frame, const char *format, ...) {
  int used = snprintf(frame->refusal, sizeof frame->refusal,
                      "%s: ", ca_place_of(frame->prototype, frame->pc).text);
  FORMAT_INTO(frame->refusal + used, sizeof frame->refusal - used, format);
  longjmp(frame->on_refusal, 1);
}

void ca_write(ca_frame *frame, const char *format, ...) {
  char line[512];
  if (!frame->writing) return;
  FORMAT_INTO(line, sizeof line, format);
  ca_text_add(&frame->translator->translation->functions, line);
}

static int add_failure(ca_frame *frame, ca_quantity axis, const char *message) {
  ca_translation *translation = frame->translator->translation;
  int failure = (int)translation->failures.length + 1;
  translation->can_fail = true;
  ca_text_append(&translation->failures, (const char *)&axis, sizeof axis);
  ca_text_printf(&translation->failures, "%s: %s", ca_place_of(frame->prototype, frame->pc).text,
                 message);
  ca_text_append(&translation->failures, "", 1);
  return failure;
}

void ca_write_postponed(ca_frame *frame) {
  const ca_index_check *checks = frame->postponed;
  int count = frame->postponed_count;
  if (count == 0) return;
  frame->postponed_count = 0;
  ca_write(frame, "  if (LUA_RARELY(0");
  for (int c = 0; c < count; c++) ca_write(frame, " | i%d.misses", checks[c].index);
  ca_write(frame, ")) {\n");
  for (int c = 0; c < count - 1; c++)
    ca_write(frame, "    if (i%d.misses) LUA_MISS(i%d, %d);\n", checks[c].index, checks[c].index,
             checks[c].failure);
  ca_write(frame, "    LUA_MISS(i%d, %d);\n  }\n", checks[count - 1].index,
           checks[count - 1].failure);
}

void ca_postpone_check(ca_frame *frame, int index, ca_quantity axis, const char *message) {
  if (!frame->writing) return;
  if (frame->postponed_count == CA_MOST_POSTPONED) ca_write_postponed(frame);
  frame->postponed[frame->postponed_count++] =
      (ca_index_check){index, add_failure(frame, axis, message)};
}

void ca_fail_if(ca_frame *frame, const char *condition, const char *message) {
  if (!frame->writing) return;
  ca_write_postponed(frame);
  ca_write(frame, "  if (LUA_RARELY(%s)) return %d;\n", condition,
           add_failure(frame, (ca_quantity){0}, message));
}

ca_type ca_type_at(ca_frame *frame, int r) {
  if (r >= frame->width) ca_refuse_here(frame, "the bytecode uses more registers than it has");
  frame->declared[r] = true;
  return frame->types[r];
}

void ca_set(ca_frame *frame, int r, ca_type type, const char *format, ...) {
  char value[256];
  ca_type_at(frame, r);
  frame->types[r] = type;
  if (!frame->writing) return;
  FORMAT_INTO(value, sizeof value, format);
  ca_write(frame, ca_is_narrow(type) ? "  r%d = LUA(narrow)(%s);\n" : "  r%d = %s;\n", r, value);
}

void ca_move(ca_frame *frame, int to, int from) {
  ca_set(frame, to, ca_type_at(frame, from), "r%d", from);
}

const ca_constant *ca_constant_at(ca_frame *frame, int k) {
  if (k < 0 || k >= frame->prototype->constant_count)
    ca_refuse_here(frame, "the bytecode uses more constants than it has");
  return &frame->prototype->constants[k];
}

// Which precision the floats have is known only later.
static void set_real(ca_frame *frame, int r, double value) {
  ca_text literals = {0};
  ca_type_at(frame, r);
  ca_text_double(&literals, value);
  ca_text_add(&literals, ", ");
  ca_text_float(&literals, (float)value);
  ca_set(frame, r, ca_plain(CA_MAY_REAL), "LUA(real)(LUA_LITERAL(%s))", ca_text_string(&literals));
  frame->translator->scratch->failed |= literals.failed;
  ca_text_free(&literals);
}

void ca_set_constant(ca_frame *frame, int r, const ca_constant *constant) {
  switch (constant->kind) {
  case CA_FALSE_CONSTANT: ca_set(frame, r, ca_plain(CA_MAY_FALSE), "LUA(boolean)(false)"); break;
  case CA_TRUE_CONSTANT: ca_set(frame, r, ca_plain(CA_MAY_TRUE), "LUA(boolean)(true)"); break;
  case CA_INTEGER_CONSTANT:
    ca_set(frame, r, ca_type_of_integer(constant->integer), "LUA(integer)(%" PRIu64 "ul)",
           (uint64_t)constant->integer);
    break;
  case CA_REAL_CONSTANT: set_real(frame, r, constant->real); break;
  case CA_STRING_CONSTANT:
    ca_set(frame, r, ca_named(CA_MAY_STRING, (int)(constant - frame->prototype->constants)),
           "LUA(boolean)(true)");
    break;
  default: ca_set(frame, r, ca_plain(CA_MAY_NIL), "LUA(nil)()");
  }
}

int ca_spare_constant(ca_frame *frame, int k) {
  ca_set_constant(frame, frame->width - 1, ca_constant_at(frame, k));
  return frame->width - 1;
}

int ca_spare_integer(ca_frame *frame, int64_t value) {
  ca_set_constant(frame, frame->width - 1, &(ca_constant){CA_INTEGER_CONSTANT, .integer = value});
  return frame->width - 1;
}

static ca_label describe(const ca_frame *frame, ca_type type) {
  const ca_translation *translation = frame->translator->translation;
  if (type.may & CA_MAY_STRING) return ca_format("a string, and a device has no strings");
  if (type.may & CA_MAY_OBJECT && (type.which == CA_UNKNOWN || type.may != CA_MAY_OBJECT))
    return ca_format("a table, array or function that is chosen as the function runs");
  if (type.may == CA_MAY_OBJECT)
    return ca_format("%s'%s'", type.depth ? "a row of " : "",
                     ca_capture_name(translation, type.which).text);
  if (type.may == CA_MAY_NIL && type.which != CA_UNKNOWN)
    return ca_format("'%s', which is nil", ca_capture_name(translation, type.which).text);
  return ca_format("%s", type.may & CA_MAY_NUMBER    ? "a number"
                         : type.may & CA_MAY_BOOLEAN ? "a boolean"
                                                     : "nil");
}

int ca_need_number(ca_frame *frame, int r, const char *action) {
  ca_type type = ca_type_at(frame, r);
  if (!(type.may & CA_MAY_NUMBER) || type.may & (CA_MAY_OBJECT | CA_MAY_STRING))
    ca_refuse_here(frame, "attempt to %s %s", action, describe(frame, type).text);
  if (!ca_only(type.may, CA_MAY_NUMBER))
    ca_fail_if(frame, ca_format("r%d.tag < LUA_INTEGER", r).text,
               ca_format("attempt to %s nil or a boolean", action).text);
  frame->types[r] = ca_plain(type.may & CA_MAY_NUMBER);
  frame->types[r].bounds = type.bounds;
  return frame->types[r].may;
}

int ca_need_integer(ca_frame *frame, int r, int spare, const char *action) {
  if (ca_need_number(frame, r, action) == CA_MAY_INTEGER) return r;
  int whole = frame->width - 2 - spare;
  ca_set(frame, whole, ca_plain(CA_MAY_INTEGER), "LUA(tointeger)(r%d)", r);
  ca_fail_if(frame, ca_format("r%d.tag == LUA_NIL", whole).text,
             ca_format("attempt to %s a number that has no integer representation", action).text);
  return whole;
}

int ca_need_object(ca_frame *frame, int r, const char *action) {
  ca_type type = ca_type_at(frame, r);
  if (type.may != CA_MAY_OBJECT || type.which == CA_UNKNOWN)
    ca_refuse_here(frame, "attempt to %s %s", action, describe(frame, type).text);
  return type.which;
}
