// Functions that are defined inside a translated one. No closure exists on the device: each call
// hands over the locals that the function sees, which it then keeps in registers of its own.
//
// A register that holds such a function has a `depth` of 0 in the frame that made it. Anywhere else
// its upvalues are among the frame's inherited values, from number `depth - 1` on.
#include "translate/translator.h"

static const ca_capture *capture_of(const ca_frame *frame, int capture) {
  return &frame->translator->translation->captures[capture];
}

bool ca_is_inner(const ca_frame *frame, ca_type type) {
  return type.may & CA_MAY_OBJECT && type.which != CA_UNKNOWN &&
         capture_of(frame, type.which)->path.step == CA_INNER;
}

void ca_translate_closure(ca_frame *frame) {
  if (frame->at.bx >= frame->prototype->inner_count)
    ca_refuse_here(frame, "the bytecode uses more functions than it has");
  int made =
      ca_capture_at(frame, (ca_path){CA_INNER, frame->variant->function, frame->at.bx, NULL});
  frame->translator->translation->captures[made].prototype = &frame->prototype->inner[frame->at.bx];
  ca_set_captured(frame, frame->at.a, made);
}

// The registers from A up are about to be reused, so a function that sees one is lost.
void ca_translate_close(ca_frame *frame) {
  for (ca_type *type = frame->types; type < frame->types + frame->width; type++) {
    if (!ca_is_inner(frame, *type) || type->depth) continue;
    const ca_prototype *inner = capture_of(frame, type->which)->prototype;
    for (int u = 0; u < inner->upvalue_count; u++)
      if (inner->upvalues[u].is_local && inner->upvalues[u].index >= frame->at.a)
        type->which = CA_UNKNOWN;
  }
}

// Follows an upvalue outward. Returns the host's function that has it, or CA_UNKNOWN for a local.
static int owner_of(ca_frame *frame, int function, int *number) {
  for (;; function = capture_of(frame, function)->path.parent) {
    const ca_capture *capture = capture_of(frame, function);
    if (*number >= capture->prototype->upvalue_count)
      ca_refuse_here(frame, "the bytecode uses more upvalues than it has");
    if (capture->path.step != CA_INNER) return function;
    if (capture->prototype->upvalues[*number].is_local) return CA_UNKNOWN;
    *number = capture->prototype->upvalues[*number].index;
  }
}

void ca_set_upvalue(ca_frame *frame, int r, int number) {
  int outer = number, owner = owner_of(frame, frame->variant->function, &outer);
  if (owner == CA_UNKNOWN) {
    ca_move(frame, r, frame->first_inherited + number);
    return;
  }
  const char **names = capture_of(frame, owner)->prototype->upvalue_names;
  ca_path path = {CA_UPVALUE, owner, outer, names ? names[outer] : NULL};
  ca_set_captured(frame, r, ca_capture_at(frame, path));
}

// The register with an upvalue of `function`, or CA_UNKNOWN if the host has it.
static int register_of(ca_frame *frame, ca_type function, int number) {
  if (owner_of(frame, function.which, &(int){number}) != CA_UNKNOWN) return CA_UNKNOWN;
  if (function.depth) return frame->first_inherited + function.depth - 1 + number;
  ca_upvalue upvalue = capture_of(frame, function.which)->prototype->upvalues[number];
  return upvalue.is_local ? upvalue.index : frame->first_inherited + upvalue.index;
}

static void add_upvalues(ca_frame *frame, ca_type function, ca_inherited *inherited) {
  int first = inherited->count, count = capture_of(frame, function.which)->prototype->upvalue_count;
  if ((inherited->count += count) > CA_MOST_INHERITED)
    ca_refuse_here(frame, "an inner function uses recursion, or more than %d outer variables",
                   CA_MOST_INHERITED);
  for (int u = 0; u < count; u++) {
    int r = inherited->registers[first + u] = register_of(frame, function, u);
    ca_type type = r == CA_UNKNOWN ? ca_plain(CA_MAY_NIL) : ca_type_at(frame, r);
    if (type.may & CA_MAY_STRING) ca_need_number(frame, r, "capture");
    inherited->types[first + u] = type;
    if (!ca_is_inner(frame, type)) continue;
    inherited->types[first + u].depth = inherited->count + 1;
    add_upvalues(frame, type, inherited);
  }
}

void ca_list_inherited(ca_frame *frame, int r, ca_inherited *inherited) {
  inherited->count = 0;
  if (ca_is_inner(frame, frame->types[r])) add_upvalues(frame, frame->types[r], inherited);
}
