// Decides the conditions of `#if` and `#ifdef`, as far as the source alone can.
#ifndef CA_TEMPLATE_CONDITION_H
#define CA_TEMPLATE_CONDITION_H

#include "template/macros.h"

typedef enum ca_truth { CA_FALSE, CA_TRUE, CA_UNDECIDED } ca_truth;

ca_truth ca_is_defined(const ca_macros *macros, const ca_token *name);

// Reads to the end of the line. `scratch` is left as long as it was.
ca_truth ca_decide(ca_macros *macros, ca_lexer line, ca_tokens *scratch);

#endif
