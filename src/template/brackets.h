// Matches (), [] and {}.
#ifndef CA_TEMPLATE_BRACKETS_H
#define CA_TEMPLATE_BRACKETS_H

#include "template/fault.h"
#include "template/lexer.h"

// Gives each bracket its partner. With `is_cut_short`, some may stay open.
bool ca_match_brackets(ca_tokens *tokens, bool is_cut_short, ca_fault *fault);

// Drops the tokens from `start` on, except for the brackets that have no partner among them.
void ca_keep_unmatched_brackets(ca_tokens *tokens, size_t start);

// The bracket that closes this kind of token, or 0.
static inline int ca_closer_of(int kind) {
  return kind == '(' ? ')' : kind == '[' ? ']' : kind == '{' ? '}' : 0;
}

static inline bool ca_is_closer(int kind) { return kind == ')' || kind == ']' || kind == '}'; }

#endif
