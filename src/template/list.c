#include "template/list.h"

#include "template/brackets.h"
#include "template/template.h"

#include <string.h>

enum { WIDEST_VECTOR = 16 };

size_t ca_type_width(const ca_token *token) {
  static const char *const scalars[] = {"float", "double", "int",   "uint",   "long", "ulong",
                                        "char",  "uchar",  "short", "ushort", "half"};
  static const char *const suffixes[] = {
      [1] = "", [2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"};
  if (token->kind != CA_TOKEN_NAME) return 0;
  for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
    if (token->text[0] != scalars[i][0]) continue;
    uint32_t length = (uint32_t)strlen(scalars[i]);
    if (token->length < length || memcmp(token->text, scalars[i], length) != 0) continue;
    ca_token suffix = {.text = token->text + length, .length = token->length - length};
    for (size_t width = 1; width <= WIDEST_VECTOR; width++)
      if (suffixes[width] && ca_token_spells(&suffix, suffixes[width])) return width;
  }
  return 0;
}

static size_t cast_width(const ca_token *tokens, size_t at) {
  return tokens[at].kind == '(' && tokens[at].partner == at + 2 ? ca_type_width(&tokens[at + 1])
                                                                : 0;
}

size_t ca_vector_literal_width(const ca_token *tokens, size_t at, size_t end) {
  if (at + 3 >= end || tokens[at + 3].kind != '(' || !tokens[at + 3].partner) return 0;
  size_t width = cast_width(tokens, at);
  return width > 1 ? width : 0;
}

static bool is_zero(const ca_token *number) {
  size_t length = strspn(number->text, "0.xX");
  bool is_hexadecimal = number->length > 1 && (number->text[1] | 32) == 'x';
  return length >= number->length ||
         strchr(is_hexadecimal ? "pPuUlL" : "eEfFhHuUlL", number->text[length]);
}

static uint8_t contents_of(const ca_token *token) {
  switch (token->kind) {
  case CA_TOKEN_NUMBER: return is_zero(token) ? 0 : CA_HOLDS_NONZERO;
  case CA_TOKEN_NAME:
  case CA_TOKEN_QUOTED:
  case CA_TOKEN_UNKNOWN:
  case '=': return CA_HOLDS_NAME;
  default: return token->contents;
  }
}

void ca_note_contents(ca_tokens *tokens) {
  uint8_t contents[CA_MAX_BRACKET_DEPTH + 1] = {0};
  size_t depth = 0;
  for (size_t i = 0; i < tokens->count; i++) {
    ca_token *token = &tokens->at[i];
    if (ca_closer_of(token->kind)) {
      contents[++depth] = 0;
    } else if (ca_is_closer(token->kind)) {
      size_t width = cast_width(tokens->at, token->partner);
      uint8_t inside = width > 1 ? CA_HOLDS_VECTOR : width ? 0 : contents[depth];
      tokens->at[token->partner].contents = inside;
      contents[--depth] |= inside;
    } else {
      contents[depth] |= contents_of(token);
    }
  }
}

typedef struct element {
  size_t start, end;
  uint8_t contents;
  bool is_countable;
  const ca_token *stray_number; // one that follows another with no comma between
} element;

// A comma between `?` and `:` is an operator and ends nothing.
static element read_element(const ca_token *tokens, size_t start, size_t close) {
  element found = {.start = start, .is_countable = true};
  size_t open_questions = 0, at = start;
  for (; at < close && (tokens[at].kind != ',' || open_questions); at++) {
    int kind = tokens[at].kind;
    found.contents |= contents_of(&tokens[at]);
    if (kind == CA_TOKEN_UNKNOWN || kind == '=' || (kind == ':' && !open_questions))
      found.is_countable = false;
    if (kind == CA_TOKEN_NUMBER && tokens[at - 1].kind == kind) found.stray_number = &tokens[at];
    if (kind == '?') open_questions++;
    if (kind == ':' && open_questions) open_questions--;
    if (ca_closer_of(kind)) at = tokens[at].partner;
  }
  found.end = at;
  found.is_countable &= tokens[start].kind != '[';
  return found;
}

static bool is_cut_off(const ca_token *tokens, const element *item) {
  const ca_token *last = &tokens[item->end - 1];
  if (last->kind == ')') return last->partner == item->start && cast_width(tokens, item->start);
  if (last->kind == CA_TOKEN_NUMBER) {
    bool is_hexadecimal = last->length > 1 && (last->text[1] | 32) == 'x';
    return strchr(is_hexadecimal ? "xXpP+-" : "eE+-", last->text[last->length - 1]);
  }
  return last->kind == CA_TOKEN_OPERATOR ||
         (last->kind < CA_TOKEN_NAME && !ca_is_closer(last->kind));
}

static bool check_element(const ca_token *tokens, const element *item, const char *list_name,
                          ca_fault *fault) {
  size_t offset = tokens[item->end].offset;
  if (item->start == item->end) return ca_refuse(fault, offset, "missing element in %s", list_name);
  if (item->stray_number)
    return ca_refuse(fault, item->stray_number->offset, "missing comma in %s", list_name);
  if (is_cut_off(tokens, item))
    return ca_refuse(fault, offset, "truncated element in %s", list_name);
  return true;
}

static void count_element(const ca_token *tokens, const element *item, ca_list *list) {
  size_t width = ca_vector_literal_width(tokens, item->start, item->end);
  if (width && tokens[item->start + 3].partner + 1 != item->end) width = 0;
  if (!(item->contents & (CA_HOLDS_NAME | CA_HOLDS_VECTOR))) width = 1;
  list->elements++;
  list->braced_elements += tokens[item->start].kind == '{';
  list->least_components += width ? width : 1;
  list->most_components += width ? width : WIDEST_VECTOR;
  list->is_countable &= item->is_countable;
}

bool ca_read_list(const ca_token *tokens, size_t open, ca_list *list, ca_fault *fault) {
  bool is_braced = tokens[open].kind == '{';
  const char *name = is_braced ? "initializer" : "vector literal";
  size_t close = tokens[open].partner;
  if (close == open + 1) return ca_refuse(fault, tokens[open].offset, "empty %s", name);
  *list = (ca_list){.is_countable = true};
  // Only braces allow a comma after the last element.
  for (size_t at = open + 1; is_braced ? at < close : at <= close;) {
    element item = read_element(tokens, at, close);
    if (!check_element(tokens, &item, name, fault)) return false;
    count_element(tokens, &item, list);
    at = item.end + 1;
  }
  return true;
}
