// Lua's operators, each written for the types that its operands may have.
#include "translate/translator.h"

// In the order of their opcodes, from OP_ADD.
static const struct rule {
  const char *name;
  enum { KEEPS_INTEGERS, MAKES_FLOATS, NEEDS_INTEGERS } typing;
} rules[] = {
    {"add", KEEPS_INTEGERS},          {"subtract", KEEPS_INTEGERS},
    {"multiply", KEEPS_INTEGERS},     {"modulo", KEEPS_INTEGERS},
    {"power", MAKES_FLOATS},          {"divide", MAKES_FLOATS},
    {"floor_divide", KEEPS_INTEGERS}, {"and", NEEDS_INTEGERS},
    {"or", NEEDS_INTEGERS},           {"xor", NEEDS_INTEGERS},
    {"shift_left", NEEDS_INTEGERS},   {"shift_right", NEEDS_INTEGERS},
};

#define ARITHMETIC "perform arithmetic on"
#define BITWISE "perform a bitwise operation on"

int ca_arithmetic_result(int a, int b) {
  int floats = (a | b) & CA_MAY_FLOAT;
  return a & b & CA_MAY_INTEGER ? CA_MAY_INTEGER | floats : CA_MAY_REAL;
}

static void apply(ca_frame *frame, ca_opcode op, int left, int right) {
  const struct rule *rule = &rules[op - OP_ADD];
  if (rule->typing == NEEDS_INTEGERS) {
    left = ca_need_integer(frame, left, 0, BITWISE);
    right = ca_need_integer(frame, right, 1, BITWISE);
  }
  int a = ca_need_number(frame, left, ARITHMETIC), b = ca_need_number(frame, right, ARITHMETIC);
  ca_type result =
      ca_plain(rule->typing == MAKES_FLOATS ? CA_MAY_REAL : ca_arithmetic_result(a, b));
  const char *name = rule->name;
  if (result.may == CA_MAY_INTEGER)
    ca_set(frame, frame->at.a,
           ca_type_of_operation(frame->translator, op, frame->types[left], frame->types[right]),
           "LUA(integer)(LUA(%s_integers)(%s, %s))", name, ca_integer_in(frame, left).text,
           ca_integer_in(frame, right).text);
  else if (result.may == CA_MAY_REAL)
    ca_set(frame, frame->at.a, result, "LUA(real)(LUA(%s_reals)(r%d.f, r%d.f))", name, left, right);
  else
    ca_set(frame, frame->at.a, result, "LUA(%s)(r%d, r%d)", name, left, right);
}

void ca_translate_arithmetic(ca_frame *frame) {
  ca_instruction at = frame->at;
  if (at.op == OP_ADDI || at.op == OP_SHRI)
    apply(frame, at.op == OP_ADDI ? OP_ADD : OP_SHR, at.b, ca_spare_integer(frame, at.sc));
  else if (at.op == OP_SHLI)
    apply(frame, OP_SHL, ca_spare_integer(frame, at.sc), at.b);
  else if (at.op < OP_ADD)
    apply(frame, at.op - OP_ADDK + OP_ADD, at.b, ca_spare_constant(frame, at.c));
  else
    apply(frame, at.op, at.b, at.c);
}

void ca_translate_unary(ca_frame *frame) {
  ca_instruction at = frame->at;
  int may = ca_type_at(frame, at.b).may;
  if (at.op == OP_UNM) {
    may = ca_need_number(frame, at.b, ARITHMETIC);
    ca_set(frame, at.a, ca_plain(may), "LUA(negative)(r%d)", at.b);
  } else if (at.op == OP_BNOT) {
    int whole = ca_need_integer(frame, at.b, 0, BITWISE);
    ca_set(frame, at.a, ca_plain(CA_MAY_INTEGER), "LUA(integer)(~r%d.i)", whole);
  } else {
    may = (may & CA_MAY_FALSY ? CA_MAY_TRUE : 0) | (may & ~CA_MAY_FALSY ? CA_MAY_FALSE : 0);
    ca_set(frame, at.a, ca_plain(may), "LUA(boolean)(r%d.tag <= LUA_FALSE)", at.b);
  }
}
