// Tests and numeric loops. A test skips the jump after it unless its outcome equals its k.
#include "translate/translator.h"

static ca_type narrowed(ca_type type, int may) {
  if (type.may & ~may & (CA_MAY_OBJECT | CA_MAY_STRING)) return ca_plain(may);
  if (!(may & CA_MAY_INTEGER)) type.bounds = (ca_bounds){0};
  type.may = may;
  return type;
}

// Register `r` holds only `when_true` if the condition holds, and `when_false` if not. A way that
// it cannot take is left out, with whatever it would have refused.
static void branch(ca_frame *frame, const char *condition, int r, int when_true, int when_false) {
  ca_type type = ca_type_at(frame, r);
  bool k = frame->at.k;
  int skipping = type.may & (k ? when_false : when_true);
  int going_on = type.may & (k ? when_true : when_false);
  frame->types[r] = narrowed(type, skipping);
  if (skipping)
    ca_jump(frame, frame->pc + 2,
            going_on ? ca_format("%s(%s)", k ? "!" : "", condition).text : NULL);
  frame->types[r] = narrowed(type, going_on);
  if (going_on && frame->at.op == OP_TESTSET) ca_move(frame, frame->at.a, r);
  if (going_on) ca_go_on(frame);
}

void ca_translate_test(ca_frame *frame) {
  int r = frame->at.op == OP_TESTSET ? frame->at.b : frame->at.a;
  branch(frame, ca_format("r%d.tag > LUA_FALSE", r).text, r, ~CA_MAY_FALSY, CA_MAY_FALSY);
}

static ca_label compare(const ca_frame *frame, int left, const char *symbol, const char *name,
                        int right) {
  int may = frame->types[left].may | frame->types[right].may;
  if (may == CA_MAY_INTEGER)
    return ca_format("%s %s %s", ca_integer_in(frame, left).text, symbol,
                     ca_integer_in(frame, right).text);
  if (ca_only(may, CA_MAY_FLOAT)) return ca_format("r%d.f %s r%d.f", left, symbol, right);
  return ca_format("LUA(%s)(r%d, r%d)", name, left, right);
}

static void branch_on_order(ca_frame *frame, int left, bool or_equal, int right) {
  ca_need_number(frame, left, "compare");
  ca_need_number(frame, right, "compare");
  ca_label condition = compare(frame, left, or_equal ? "<=" : "<", or_equal ? "le" : "lt", right);
  if (!ca_is_narrow(frame->types[left]) || !ca_is_narrow(frame->types[right]) || left == right) {
    branch(frame, condition.text, left, ~0, ~0);
    return;
  }
  ca_limits *a = &frame->types[left].bounds.limits, *b = &frame->types[right].bounds.limits;
  const ca_limits before[] = {*a, *b};
  for (int skips = 1; skips >= 0; skips--, *a = before[0], *b = before[1]) {
    bool holds = frame->at.k != skips;
    ca_learn_order(frame->translator, holds ? a : b, holds != or_equal, holds ? b : a);
    if (skips)
      ca_jump(frame, frame->pc + 2, ca_format("%s(%s)", holds ? "" : "!", condition.text).text);
    else
      ca_go_on(frame);
  }
}

static void branch_on_equality(ca_frame *frame, int left, int right) {
  int a = ca_type_at(frame, left).may, b = ca_type_at(frame, right).may;
  bool is_one_value = b == CA_MAY_NIL || b == CA_MAY_FALSE || b == CA_MAY_TRUE;
  if (a & (CA_MAY_OBJECT | CA_MAY_STRING) && b != CA_MAY_NIL)
    ca_need_number(frame, left, "compare");
  if (b & (CA_MAY_OBJECT | CA_MAY_STRING)) ca_need_number(frame, right, "compare");
  branch(frame, compare(frame, left, "==", "eq", right).text, left, is_one_value ? b : ~0,
         is_one_value ? ~b : ~0);
}

void ca_translate_comparison(ca_frame *frame) {
  ca_instruction at = frame->at;
  int other = at.op >= OP_EQI   ? ca_spare_integer(frame, at.sb)
              : at.op == OP_EQK ? ca_spare_constant(frame, at.b)
                                : at.b;
  if (at.op == OP_EQ || at.op == OP_EQK || at.op == OP_EQI)
    branch_on_equality(frame, at.a, other);
  else if (at.op == OP_GTI || at.op == OP_GEI)
    branch_on_order(frame, other, at.op == OP_GEI, at.a);
  else
    branch_on_order(frame, at.a, at.op == OP_LE || at.op == OP_LEI, other);
}

// Whether the instruction before the loop's start makes the step a constant other than 0.
static bool has_sure_step(ca_frame *frame) {
  if (frame->pc == 0 || ca_is_jumped_to(frame)) return false;
  ca_instruction before = ca_decode(frame->prototype->code[frame->pc - 1]);
  if (before.a != frame->at.a + 2) return false;
  if (before.op != OP_LOADK) return (before.op == OP_LOADI || before.op == OP_LOADF) && before.sbx;
  const ca_constant *step = ca_constant_at(frame, before.bx);
  return step->integer != 0 || (float)step->real != 0;
}

// The loop's registers are its counter, limit and step, and then the variable that the body sees.
void ca_translate_loop_start(ca_frame *frame) {
  int r = frame->at.a, start = ca_need_number(frame, r, "start a 'for' loop at");
  ca_need_number(frame, r + 1, "end a 'for' loop at");
  int step = ca_need_number(frame, r + 2, "step a 'for' loop by");
  if (!has_sure_step(frame))
    ca_fail_if(frame, ca_format("r%d.f == 0", r + 2).text, "'for' step is zero");
  ca_type *own = frame->types + r, counter = ca_plain(ca_arithmetic_result(start, step));
  own[0] = counter.may == CA_MAY_INTEGER ? ca_type_of_counter(own[0], own[1], own[2]) : counter;
  own[1] = own[2] = counter;
  ca_jump(frame, frame->pc + frame->at.bx + 2,
          ca_format("!LUA(enter_loop)(&r%d, &r%d, &r%d)", r, r + 1, r + 2).text);
  ca_move(frame, r + 3, r);
  ca_go_on(frame);
}

void ca_translate_loop_step(ca_frame *frame) {
  int r = frame->at.a;
  for (int own = r; own <= r + 2; own++) ca_type_at(frame, own);
  ca_jump(frame, frame->pc + 1,
          ca_format("!LUA(step_loop)(&r%d, r%d, r%d, %d)", r, r + 1, r + 2,
                    ca_is_narrow(frame->types[r]))
              .text);
  ca_move(frame, r + 3, r);
  ca_jump(frame, frame->pc + 1 - frame->at.bx, NULL);
}
