// Collects the tokens that the compiler is certain to see. What depends on the driver or on a
// macro with parameters becomes CA_TOKEN_UNKNOWN, so no later check can refuse valid code.
#ifndef CA_TEMPLATE_CERTAIN_H
#define CA_TEMPLATE_CERTAIN_H

#include "template/lexer.h"

typedef struct ca_certain {
  ca_tokens tokens;
  bool is_cut_short;      // not even the brackets of the rest are known
  bool includes_file;     // one that only the driver can read, which is a reason for that
  size_t open_choices;    // nesting of undecided conditionals
  size_t outermost_start; // where the tokens of the outermost one begin
  size_t call_depth;      // open parentheses, from that of a macro's arguments inward
  size_t call_start, argument_start;
} ca_certain;

// An undecided conditional. Its branches count only by the brackets that they leave unmatched.
typedef struct ca_choice {
  size_t start, first_end;
  bool has_first;
} ca_choice;

void ca_certain_add(ca_certain *certain, ca_token token);
void ca_certain_cut_short(ca_certain *certain);

ca_choice ca_certain_begin_choice(ca_certain *certain);
void ca_certain_end_branch(ca_certain *certain, ca_choice *choice);
void ca_certain_end_choice(ca_certain *certain, const ca_choice *choice);

#endif
