// Cuts spliced OpenCL C into tokens.
#ifndef CA_TEMPLATE_LEXER_H
#define CA_TEMPLATE_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Any other kind is a single character: a punctuator (also for its digraph) or '\n'.
enum {
  CA_TOKEN_END = 0,
  CA_TOKEN_NAME = 128,
  CA_TOKEN_NUMBER,
  CA_TOKEN_QUOTED,
  CA_TOKEN_UNCLOSED_QUOTE,
  CA_TOKEN_UNCLOSED_COMMENT,
  CA_TOKEN_HOLE,
  CA_TOKEN_PASTE,
  CA_TOKEN_STEP,     // ++ and --
  CA_TOKEN_OPERATOR, // any other of two characters
  CA_TOKEN_UNKNOWN,  // stands for any run of tokens whose brackets balance, even an empty one
};

typedef struct ca_token {
  const char *text;
  uint32_t length;
  uint32_t offset;  // in the source; for a token out of a macro, that of the macro's use
  uint32_t partner; // the index of the matching bracket, or 0 before it is found
  uint8_t kind;
  uint8_t contents; // of an opening bracket: see list.h
} ca_token;

// A growable list. Running out of memory is sticky.
typedef struct ca_tokens {
  ca_token *at;
  size_t count, capacity;
  bool failed;
} ca_tokens;

typedef struct ca_lexer {
  const char *start, *cursor;
} ca_lexer;

ca_token ca_lex(ca_lexer *lexer);
bool ca_token_spells(const ca_token *token, const char *word);
void ca_tokens_push(ca_tokens *tokens, ca_token token);

// The length of the C identifier that starts at `text`, looking at no more than `limit` bytes.
size_t ca_name_length(const char *text, size_t limit);

static inline bool ca_token_ends_line(const ca_token *token) {
  return token->kind == '\n' || token->kind == CA_TOKEN_END ||
         token->kind == CA_TOKEN_UNCLOSED_COMMENT;
}

#endif
