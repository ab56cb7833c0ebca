#include "template/condition.h"

#include "template/expression.h"

ca_truth ca_is_defined(const ca_macros *macros, const ca_token *name) {
  if (name->kind != CA_TOKEN_NAME) return CA_UNDECIDED;
  const ca_macro *macro = ca_macros_find(macros, name);
  if (!macro) return ca_may_be_predefined(name) ? CA_UNDECIDED : CA_FALSE;
  if (macro->state == CA_MACRO_UNCERTAIN) return CA_UNDECIDED;
  return macro->state == CA_MACRO_UNDEFINED ? CA_FALSE : CA_TRUE;
}

static ca_token token_for(ca_truth truth) {
  if (truth == CA_UNDECIDED) return (ca_token){.text = "", .kind = CA_TOKEN_UNKNOWN};
  return (ca_token){.text = truth == CA_TRUE ? "1" : "0", .length = 1, .kind = CA_TOKEN_NUMBER};
}

// Looks ahead on a copy, so that a line which ends too soon is still seen to end.
static ca_truth read_defined(ca_expander *expander) {
  if (expander->depth) return CA_UNDECIDED; // C leaves `defined` out of a macro undefined
  ca_lexer ahead = *expander->lexer;
  ca_token name = ca_lex(&ahead);
  bool is_bracketed = name.kind == '(';
  if (is_bracketed) name = ca_lex(&ahead);
  if (name.kind != CA_TOKEN_NAME || (is_bracketed && ca_lex(&ahead).kind != ')'))
    return CA_UNDECIDED;
  *expander->lexer = ahead;
  return ca_is_defined(expander->macros, &name);
}

static ca_token resolve_name(ca_expander *expander, const ca_token *name) {
  if (ca_token_spells(name, "defined")) return token_for(read_defined(expander));
  return token_for(ca_is_defined(expander->macros, name) == CA_FALSE ? CA_FALSE : CA_UNDECIDED);
}

ca_truth ca_decide(ca_macros *macros, ca_lexer line, ca_tokens *scratch) {
  ca_expander expander = {.macros = macros, .lexer = &line};
  size_t start = scratch->count;
  for (ca_token token; token = ca_expander_expand(&expander), !ca_token_ends_line(&token);)
    ca_tokens_push(scratch, token.kind == CA_TOKEN_NAME ? resolve_name(&expander, &token) : token);
  size_t count = scratch->count - start;
  scratch->count = start;
  int64_t value;
  if (!count || !ca_evaluate_expression(scratch->at + start, count, &value)) return CA_UNDECIDED;
  return value ? CA_TRUE : CA_FALSE;
}
