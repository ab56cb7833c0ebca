// Calls and returns. A function takes its arguments from `in`, leaves its results in `out`, and
// gives 0 or the number of a failure.
#include "translate/translator.h"

#include <stdio.h>

// Every call is inlined, so a few short functions can make a long kernel.
enum { MOST_CALL_DEPTH = 32, MOST_INLINED_COST = 1 << 17 };

static void check_depth(ca_frame *frame, int function) {
  int depth = 0;
  for (const ca_frame *open = frame; open; open = open->caller, depth++)
    if (open->variant->function == function)
      ca_refuse_here(frame, "recursion can't run on a device: use a loop");
  if (depth > MOST_CALL_DEPTH)
    ca_refuse_here(frame, "calls are nested more than %d deep", MOST_CALL_DEPTH);
}

// Strings and inner functions mean something only in their own frame.
static void check_movable(ca_frame *frame, int first, int count, const char *action) {
  for (int r = first; r < first + count; r++) {
    if (ca_type_at(frame, r).may & CA_MAY_STRING) ca_need_number(frame, r, action);
    if (ca_is_inner(frame, frame->types[r]))
      ca_refuse_here(frame, "a device can't %s an inner function (a closure): define it outside",
                     action);
  }
}

static void write_input(ca_frame *frame, int r) {
  ca_write(frame, "%s, ", r == CA_UNKNOWN ? "LUA(nil)()" : ca_format("r%d", r).text);
}

static int call_function(ca_frame *frame, int function, int r, int count) {
  check_depth(frame, function);
  ca_inherited inherited;
  ca_list_inherited(frame, r, &inherited);
  const ca_typed_variant *callee =
      ca_variant_for(frame->translator, frame, function, frame->types + r + 1, count, &inherited);
  if (!callee || callee->refusal) {
    snprintf(frame->refusal, sizeof frame->refusal, "%s", callee ? callee->refusal : "no memory");
    longjmp(frame->on_refusal, 1);
  }
  if (frame->writing && (frame->variant->cost += callee->cost) > MOST_INLINED_COST)
    ca_refuse_here(frame, "the function is too large to compile");
  ca_write(frame, "  {\n  LUA_VALUE given[] = {");
  for (int p = 0; p < callee->input_count - inherited.count; p++)
    write_input(frame, p < count ? r + 1 + p : CA_UNKNOWN);
  for (int i = 0; i < inherited.count; i++) write_input(frame, inherited.registers[i]);
  ca_write(frame, "LUA(nil)()}, taken[%d];\n  LUA_CALL(f%d, given, taken);\n",
           callee->result_count + 1, callee->number);
  for (int v = 0; v < callee->result_count; v++)
    ca_set(frame, r + v, callee->results[v], "taken[%d]", v);
  ca_write(frame, "  }\n");
  return callee->result_count;
}

// Where returns differ in length, the shorter ones end in nils.
static void give_back(ca_frame *frame, int first, int count) {
  ca_typed_variant *variant = frame->variant;
  if (count > CA_MOST_VALUES)
    ca_refuse_here(frame, "a function can return at most %d values", CA_MOST_VALUES);
  check_movable(frame, first, count, "return");
  variant->result_count = (int)ca_max(variant->result_count, count);
  for (int v = 0; v < CA_MOST_VALUES; v++) {
    ca_type type = v < count ? frame->types[first + v] : ca_plain(CA_MAY_NIL);
    variant->results[v] = ca_join(frame->translator, variant->results[v], type);
    if (v >= variant->result_count) continue;
    ca_write(frame, "  out[%d] = %s;\n", v,
             v < count ? ca_format("r%d", first + v).text : "LUA(nil)()");
    if (!frame->caller && frame->translator->translation->request.purpose == CA_FOR_ELEMENTS &&
        type.may & CA_MAY_NIL)
      ca_fail_if(frame, ca_format("out[%d].tag == LUA_NIL", v).text,
                 "the function returned nil, which an array can't hold");
  }
  ca_write(frame, "  return 0;\n");
}

void ca_translate_call(ca_frame *frame) {
  ca_instruction at = frame->at;
  int r = at.a, count = (int)ca_max(at.b ? at.b - 1 : frame->top - r - 1, 0);
  int function = ca_need_object(frame, r, "call");
  const ca_found *found = &frame->translator->host->found[function];
  if (found->kind != CA_FOUND_FUNCTION && found->kind != CA_FOUND_MATH)
    ca_refuse_here(frame, "attempt to call '%s', which is not a function",
                   ca_capture_name(frame->translator->translation, function).text);
  check_movable(frame, r + 1, count, "pass");
  int results = found->kind == CA_FOUND_MATH ? ca_call_math(frame, found->math, r, count)
                                             : call_function(frame, function, r, count);
  if (at.op == OP_TAILCALL) {
    give_back(frame, r, results);
    return;
  }
  // A later pass may find more results, and until then those are nil.
  int wanted = at.c ? at.c - 1 : CA_MOST_VALUES;
  for (int v = results; v < wanted; v++) ca_set(frame, r + v, ca_plain(CA_MAY_NIL), "LUA(nil)()");
  frame->top = at.c ? 0 : r + results;
  ca_go_on(frame);
}

void ca_translate_return(ca_frame *frame) {
  ca_instruction at = frame->at;
  int count = at.op != OP_RETURN ? at.op == OP_RETURN1 : at.b ? at.b - 1 : frame->top - at.a;
  give_back(frame, at.a, (int)ca_max(count, 0));
}
