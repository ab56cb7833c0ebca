#include "template/expression.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PENDING = 64, UNARY = 11 };
#define PAIR(first, second) ((first) << 8 | (second))

typedef struct pending {
  int symbol, precedence;
  int64_t left;
} pending;

typedef struct evaluator {
  pending stack[MAX_PENDING];
  size_t depth;
  int64_t value;
  bool has_value, saw_unsigned, saw_negative;
} evaluator;

static int symbol_of(const ca_token *token) {
  return token->kind == CA_TOKEN_OPERATOR ? PAIR(token->text[0], token->text[1]) : token->kind;
}

static int precedence_of(const ca_token *token) {
  static const struct {
    const char *spelling;
    int precedence;
  } operators[] = {{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                   {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                   {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
    if (ca_token_spells(token, operators[i].spelling)) return operators[i].precedence;
  return 0;
}

// Operands fit 32 bits, so nothing overflows. An undefined result is given as one out of range.
static int64_t apply(int symbol, int64_t a, int64_t b) {
  bool can_shift = a >= 0 && b >= 0 && b < 31;
  switch (symbol) {
  case PAIR('|', '|'): return a || b;
  case PAIR('&', '&'): return a && b;
  case PAIR('=', '='): return a == b;
  case PAIR('!', '='): return a != b;
  case PAIR('<', '='): return a <= b;
  case PAIR('>', '='): return a >= b;
  case PAIR('<', '<'): return can_shift ? a << b : INT64_MAX;
  case PAIR('>', '>'): return can_shift ? a >> b : INT64_MAX;
  case '|': return a | b;
  case '^': return a ^ b;
  case '&': return a & b;
  case '<': return a < b;
  case '>': return a > b;
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '/': return b ? a / b : INT64_MAX;
  case '%': return b ? a % b : INT64_MAX;
  case '!': return !b;
  default: return ~b;
  }
}

static bool set_value(evaluator *self, int64_t value) {
  self->value = value;
  self->has_value = true;
  self->saw_negative |= value < 0;
  return value >= -INT32_MAX && value <= INT32_MAX && !(self->saw_negative && self->saw_unsigned);
}

static bool apply_down_to(evaluator *self, int precedence) {
  while (self->depth && self->stack[self->depth - 1].precedence >= precedence) {
    const pending *top = &self->stack[--self->depth];
    if (!set_value(self, apply(top->symbol, top->left, self->value))) return false;
  }
  return true;
}

static bool push(evaluator *self, pending operation) {
  if (self->depth == MAX_PENDING) return false;
  self->stack[self->depth++] = operation;
  self->has_value = false;
  return true;
}

static bool read_operand(evaluator *self, const ca_token *token) {
  int symbol = token->kind;
  if (symbol == '(') return push(self, (pending){symbol, 0, 0});
  if (symbol == '+' || symbol == '-' || symbol == '!' || symbol == '~')
    return push(self, (pending){symbol, UNARY, 0});
  if (symbol != CA_TOKEN_NUMBER) return false;
  char *suffix;
  int64_t value = strtoll(token->text, &suffix, 0);
  self->saw_unsigned |= strspn(suffix, "lL") != strspn(suffix, "uUlL");
  return suffix + strspn(suffix, "uUlL") == token->text + token->length && set_value(self, value);
}

static bool read_operator(evaluator *self, const ca_token *token) {
  if (token->kind == ')') return apply_down_to(self, 1) && self->depth-- > 0;
  int precedence = precedence_of(token);
  return precedence && apply_down_to(self, precedence) &&
         push(self, (pending){symbol_of(token), precedence, self->value});
}

bool ca_evaluate_expression(const ca_token *tokens, size_t count, int64_t *value) {
  evaluator self = {0};
  for (size_t i = 0; i < count; i++)
    if (!(self.has_value ? read_operator : read_operand)(&self, &tokens[i])) return false;
  if (!self.has_value || !apply_down_to(&self, 1) || self.depth) return false;
  *value = self.value;
  return true;
}
