// Lua's `math`. kernels/translate/math.cl has a function for each name.
#include "translate/translator.h"

typedef enum typing {
  OF_REAL,  // a float
  OF_REALS, // two floats
  ATAN,     // a float, and maybe another
  LOG,
  SAME,      // its argument's type
  ROUNDED,   // an integer wherever one fits
  EXTREME,   // one of any number of arguments
  REMAINDER, // as an operator does
  PARTS,
  TO_INTEGER,
  UNSIGNED_LESS,
} typing;

static const struct {
  const char *name;
  typing typing;
} functions[] = {
    {"sqrt", OF_REAL},      {"exp", OF_REAL},    {"sin", OF_REAL},  {"cos", OF_REAL},
    {"tan", OF_REAL},       {"asin", OF_REAL},   {"acos", OF_REAL}, {"deg", OF_REAL},
    {"rad", OF_REAL},       {"sinh", OF_REAL},   {"cosh", OF_REAL}, {"tanh", OF_REAL},
    {"log10", OF_REAL},     {"pow", OF_REALS},   {"atan", ATAN},    {"log", LOG},
    {"abs", SAME},          {"floor", ROUNDED},  {"ceil", ROUNDED}, {"min", EXTREME},
    {"max", EXTREME},       {"fmod", REMAINDER}, {"modf", PARTS},   {"tointeger", TO_INTEGER},
    {"ult", UNSIGNED_LESS},
};

const char *ca_math_name(int position) {
  return position < CA_COUNT(functions) ? functions[position].name : NULL;
}

static int rounded(int may) { return CA_MAY_INTEGER | (may & CA_MAY_FLOAT ? CA_MAY_HUGE : 0); }

static void call_on_two(ca_frame *frame, const char *name, typing typing, int r,
                        const char *action) {
  int x = r + 1, y = r + 2, second = ca_need_number(frame, y, action);
  ca_type type = ca_plain(typing == REMAINDER ? ca_arithmetic_result(frame->types[x].may, second)
                                              : CA_MAY_REAL);
  if (typing == UNSIGNED_LESS) {
    x = ca_need_integer(frame, x, 0, action);
    y = ca_need_integer(frame, y, 1, action);
    type = ca_plain(CA_MAY_BOOLEAN);
  }
  ca_set(frame, r, type, "LUA(%s_of_two)(r%d, r%d)", name, x, y);
}

static void call_extreme(ca_frame *frame, const char *name, int r, int count, const char *action) {
  ca_move(frame, r, r + 1);
  for (int next = r + 2; next <= r + count; next++) {
    int may = frame->types[r].may | ca_need_number(frame, next, action);
    ca_set(frame, r, ca_plain(may), "LUA(%s_of_two)(r%d, r%d)", name, r, next);
  }
}

int ca_call_math(ca_frame *frame, int position, int r, int count) {
  const char *name = functions[position].name;
  typing typing = functions[position].typing;
  ca_label action = ca_format("call math.%s with", name);
  bool needs_two = typing == OF_REALS || typing == REMAINDER || typing == UNSIGNED_LESS;
  if (count < 1 + needs_two) ca_refuse_here(frame, "math.%s needs more arguments", name);
  int may = ca_need_number(frame, r + 1, action.text);
  bool has_two = count > 1 && frame->types[r + 2].may != CA_MAY_NIL;
  if (needs_two || (has_two && (typing == ATAN || typing == LOG))) {
    call_on_two(frame, name, typing, r, action.text);
  } else if (typing == EXTREME) {
    call_extreme(frame, name, r, count, action.text);
  } else if (typing == TO_INTEGER) {
    ca_set(frame, r, ca_plain(CA_MAY_INTEGER | (may & CA_MAY_FLOAT ? CA_MAY_NIL : 0)),
           "LUA(tointeger)(r%d)", r + 1);
  } else {
    may = typing == SAME ? may : typing == ROUNDED || typing == PARTS ? rounded(may) : CA_MAY_REAL;
    ca_set(frame, r, ca_plain(may), "LUA(%s_of)(r%d)", name, r + 1);
  }
  if (typing != PARTS) return 1;
  ca_set(frame, r + 1, ca_plain(CA_MAY_REAL), "LUA(fraction_of)(r%d)", r + 1);
  return 2;
}
