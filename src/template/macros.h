// The macros that a source has defined so far, and the expansion of those without parameters.
#ifndef CA_TEMPLATE_MACROS_H
#define CA_TEMPLATE_MACROS_H

#include "template/lexer.h"

enum { CA_MAX_EXPANSION_DEPTH = 32 };

typedef enum ca_macro_state {
  CA_MACRO_UNDEFINED,
  CA_MACRO_PLAIN,     // its body replaces its name
  CA_MACRO_COMPLEX,   // it has parameters or pastes tokens, and is not expanded here
  CA_MACRO_UNCERTAIN, // it depends on a condition that only the driver can decide
} ca_macro_state;

typedef struct ca_macro {
  const char *name, *body;
  uint32_t name_length, body_length;
  ca_macro_state state;
  bool is_expanding;
} ca_macro;

typedef struct ca_macros {
  ca_macro *slots;
  size_t count, capacity;
  size_t budget; // bytes of bodies that may still be expanded, which keeps the time linear
} ca_macros;

// Reads a line's tokens with plain macros expanded. Starts as {macros, lexer}.
typedef struct ca_expander {
  ca_macros *macros;
  ca_lexer *lexer;
  struct {
    ca_lexer lexer;
    ca_macro *macro;
  } bodies[CA_MAX_EXPANSION_DEPTH];
  size_t depth;
  uint32_t use_offset;
} ca_expander;

// NULL for a name that no directive has mentioned.
ca_macro *ca_macros_find(const ca_macros *macros, const ca_token *name);
// Finds or adds. NULL when out of memory.
ca_macro *ca_macros_add(ca_macros *macros, const ca_token *name);

// Whether a driver may have defined this name before the source's first line.
bool ca_may_be_predefined(const ca_token *name);

// The next token as it is written.
ca_token ca_expander_read(ca_expander *expander);
// The next token after expansion. A macro that can't be expanded gives CA_TOKEN_UNKNOWN.
ca_token ca_expander_expand(ca_expander *expander);

#endif
