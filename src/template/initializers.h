// Checks initializers against their declarations, and vector literals against their types.
#ifndef CA_TEMPLATE_INITIALIZERS_H
#define CA_TEMPLATE_INITIALIZERS_H

#include "template/fault.h"
#include "template/lexer.h"

// Brackets must be matched first.
bool ca_check_initializers(ca_tokens *tokens, ca_fault *fault);

#endif
