// Measures the lists in initializers and vector literals. Brackets must be matched first.
#ifndef CA_TEMPLATE_LIST_H
#define CA_TEMPLATE_LIST_H

#include "template/fault.h"
#include "template/lexer.h"

// What stands between a pair of brackets, at any depth.
enum {
  CA_HOLDS_NAME = 1, // anything but numbers, operators and casts to built-in types
  CA_HOLDS_VECTOR = 2,
  CA_HOLDS_NONZERO = 4,
};

typedef struct ca_list {
  size_t elements, braced_elements;
  size_t least_components, most_components; // a name may be a vector of any width
  bool is_countable;                        // false with a designator or an unknown run
} ca_list;

// Sets `contents` in each opening bracket.
void ca_note_contents(ca_tokens *tokens);

// Measures the list that opens at index `open`, and refuses an element that is missing or cut off.
bool ca_read_list(const ca_token *tokens, size_t open, ca_list *list, ca_fault *fault);

// The components of a built-in type: 1 for `float`, 4 for `int4`, and 0 for any other token.
size_t ca_type_width(const ca_token *token);

// For `(float4)(...)` with its first bracket at index `at`, 4. Otherwise 0.
size_t ca_vector_literal_width(const ca_token *tokens, size_t at, size_t end);

#endif
