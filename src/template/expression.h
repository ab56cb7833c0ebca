// Evaluates the integer expressions in `#if` lines and array sizes.
#ifndef CA_TEMPLATE_EXPRESSION_H
#define CA_TEMPLATE_EXPRESSION_H

#include "template/lexer.h"

// Gives an answer only where C's is certain to be the same in any integer type: it returns false
// for names, `?:`, values beyond 31 bits, and negative values beside unsigned ones.
bool ca_evaluate_expression(const ca_token *tokens, size_t count, int64_t *value);

#endif
