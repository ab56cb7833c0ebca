#include "template/brackets.h"

#include "template/template.h"

void ca_keep_unmatched_brackets(ca_tokens *tokens, size_t start) {
  size_t kept = start;
  for (size_t i = start; i < tokens->count; i++) {
    int kind = tokens->at[i].kind;
    if (kept > start && ca_closer_of(tokens->at[kept - 1].kind) == kind)
      kept--;
    else if (ca_closer_of(kind) || ca_is_closer(kind))
      tokens->at[kept++] = tokens->at[i];
  }
  tokens->count = kept;
}

static bool refuse_crossed(const ca_token *opener, const ca_token *closer, ca_fault *fault) {
  ca_refuse(fault, closer->offset, "expected '%c' but found '%c': unclosed '%c' opened at",
            ca_closer_of(opener->kind), closer->kind, opener->kind);
  fault->names_opener = true;
  fault->opener = opener->offset;
  return false;
}

bool ca_match_brackets(ca_tokens *tokens, bool is_cut_short, ca_fault *fault) {
  ca_token *open[CA_MAX_BRACKET_DEPTH];
  size_t depth = 0;
  for (size_t i = 0; i < tokens->count; i++) {
    ca_token *token = &tokens->at[i];
    if (ca_closer_of(token->kind)) {
      if (depth == CA_MAX_BRACKET_DEPTH)
        return ca_refuse(fault, token->offset, "brackets are nested more than %zu deep", depth);
      open[depth++] = token;
    } else if (ca_is_closer(token->kind)) {
      if (!depth) return ca_refuse(fault, token->offset, "unmatched '%c'", token->kind);
      ca_token *opener = open[--depth];
      if (ca_closer_of(opener->kind) != token->kind) return refuse_crossed(opener, token, fault);
      opener->partner = (uint32_t)i;
      token->partner = (uint32_t)(opener - tokens->at);
    }
  }
  if (!depth || is_cut_short) return true;
  return ca_refuse(fault, open[depth - 1]->offset, "unclosed '%c'", open[depth - 1]->kind);
}
