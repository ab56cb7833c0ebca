#include "template/lexer.h"

#include <stdlib.h>
#include <string.h>

// Not <ctype.h>, which follows the locale.
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (unsigned char)c >= 128;
}
static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

size_t ca_name_length(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && (is_letter(text[length]) || (length && is_digit(text[length]))))
    length++;
  return length;
}

// Stops at a comment that never ends.
static const char *skip_blanks_and_comments(const char *at) {
  for (;;) {
    while (is_blank(*at)) at++;
    if (at[0] != '/') return at;
    if (at[1] == '/') return at + strcspn(at, "\r\n");
    const char *end = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    if (!end) return at;
    at = end + 2;
  }
}

// Compilers take '$' for a letter.
static bool continues_name(const char *at) {
  return is_letter(*at) || is_digit(*at) || (at[0] == '$' && at[1] != '{');
}

static const char *scan_name(const char *at, uint8_t *kind) {
  *kind = CA_TOKEN_NAME;
  while (continues_name(at)) at++;
  return at;
}

static const char *scan_number(const char *at, uint8_t *kind) {
  *kind = CA_TOKEN_NUMBER;
  for (at++;; at++) {
    bool follows_exponent = (at[-1] | 32) == 'e' || (at[-1] | 32) == 'p';
    bool is_sign = *at == '+' || *at == '-';
    if (!continues_name(at) && *at != '.' && !(follows_exponent && is_sign)) return at;
  }
}

static const char *scan_quoted(const char *at, uint8_t *kind) {
  char quote = *at++;
  for (bool escaped = false; *at && *at != '\n' && *at != '\r'; at++) {
    if (*at == quote && !escaped) {
      *kind = CA_TOKEN_QUOTED;
      return at + 1;
    }
    escaped = *at == '\\' && !escaped;
  }
  *kind = CA_TOKEN_UNCLOSED_QUOTE;
  return at;
}

static uint8_t kind_of_pair(char first, char second) {
  switch (second) {
  case '=': return strchr("=!<>+-*/%&|^", first) ? CA_TOKEN_OPERATOR : 0;
  case '<':
  case '&':
  case '|': return first == second ? CA_TOKEN_OPERATOR : 0;
  case '+':
  case '-': return first == second ? CA_TOKEN_STEP : 0;
  case '>': return first == ':' ? ']' : first == '%' ? '}' : first == '>' ? CA_TOKEN_OPERATOR : 0;
  case ':': return first == '<' ? '[' : first == '%' ? '#' : 0;
  case '%': return first == '<' ? '{' : 0;
  case '#': return first == '#' ? CA_TOKEN_PASTE : 0;
  case '{': return first == '$' ? CA_TOKEN_HOLE : 0;
  case '*': return first == '/' ? CA_TOKEN_UNCLOSED_COMMENT : 0;
  default: return 0;
  }
}

static const char *scan_punctuator(const char *at, uint8_t *kind) {
  *kind = kind_of_pair(at[0], at[1]);
  if (*kind == CA_TOKEN_UNCLOSED_COMMENT) return at + strlen(at);
  if (*kind == '#' && at[2] == '%' && at[3] == ':') {
    *kind = CA_TOKEN_PASTE;
    return at + 4;
  }
  if (*kind) return at + 2;
  *kind = *at == '\r' ? '\n' : (uint8_t)*at;
  return at + 1;
}

static const char *scan(const char *at, uint8_t *kind) {
  if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) return scan_number(at, kind);
  if (continues_name(at)) return scan_name(at, kind);
  if (*at == '"' || *at == '\'') return scan_quoted(at, kind);
  return *at ? scan_punctuator(at, kind) : at;
}

ca_token ca_lex(ca_lexer *lexer) {
  const char *text = skip_blanks_and_comments(lexer->cursor);
  uint8_t kind = CA_TOKEN_END;
  lexer->cursor = scan(text, &kind);
  return (ca_token){.text = text,
                    .length = (uint32_t)(lexer->cursor - text),
                    .offset = (uint32_t)(text - lexer->start),
                    .kind = kind};
}

bool ca_token_spells(const ca_token *token, const char *word) {
  return token->length == strlen(word) && memcmp(token->text, word, token->length) == 0;
}

void ca_tokens_push(ca_tokens *tokens, ca_token token) {
  if (tokens->count == tokens->capacity) {
    size_t capacity = 2 * tokens->capacity + 1024;
    ca_token *grown = tokens->failed ? NULL : realloc(tokens->at, capacity * sizeof *grown);
    tokens->failed = grown == NULL;
    if (tokens->failed) return;
    tokens->at = grown;
    tokens->capacity = capacity;
  }
  tokens->at[tokens->count++] = token;
}
