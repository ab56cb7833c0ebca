#include "template/macros.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// The table is never more than half full, so the search ends.
static ca_macro *slot_for(const ca_macros *macros, const char *name, uint32_t length) {
  for (size_t hash = XXH3_64bits(name, length);; hash++) {
    ca_macro *slot = &macros->slots[hash & (macros->capacity - 1)];
    if (!slot->name) return slot;
    if (slot->name_length == length && memcmp(slot->name, name, length) == 0) return slot;
  }
}

static bool grow(ca_macros *macros) {
  ca_macros grown = *macros;
  grown.capacity = macros->capacity ? 2 * macros->capacity : 256;
  grown.slots = calloc(grown.capacity, sizeof *grown.slots);
  if (!grown.slots) return false;
  for (size_t i = 0; i < macros->capacity; i++) {
    const ca_macro *macro = &macros->slots[i];
    if (macro->name) *slot_for(&grown, macro->name, macro->name_length) = *macro;
  }
  free(macros->slots);
  *macros = grown;
  return true;
}

ca_macro *ca_macros_find(const ca_macros *macros, const ca_token *name) {
  if (!macros->count) return NULL;
  ca_macro *slot = slot_for(macros, name->text, name->length);
  return slot->name ? slot : NULL;
}

ca_macro *ca_macros_add(ca_macros *macros, const ca_token *name) {
  if (2 * macros->count >= macros->capacity && !grow(macros)) return NULL;
  ca_macro *slot = slot_for(macros, name->text, name->length);
  macros->count += !slot->name;
  *slot = (ca_macro){.name = name->text, .name_length = name->length};
  return slot;
}

bool ca_may_be_predefined(const ca_token *name) {
  static const char *const prefixes[] = {
      "_",      "CL_",   "CLK_", "CLANG",  "LLVM_",        "POCL_",    "NV_",     "INTEL_",
      "AMD_",   "FP_",   "FLT_", "DBL_",   "HALF_",        "M_",       "CHAR_",   "SCHAR_",
      "UCHAR_", "SHRT_", "INT_", "USHRT_", "UINT_",        "LONG_",    "ULONG_",  "ATOMIC_",
      "HUGE_",  "NAN",   "NULL", "IMG_",   "MAX_WORK_DIM", "MAXFLOAT", "INFINITY"};
  if (name->text[0] >= 'a' && name->text[0] <= 'z') return true; // extensions and built-ins
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0) return true;
  return false;
}

ca_token ca_expander_read(ca_expander *expander) {
  while (expander->depth) {
    ca_token token = ca_lex(&expander->bodies[expander->depth - 1].lexer);
    token.offset = expander->use_offset;
    if (!ca_token_ends_line(&token)) return token;
    expander->bodies[--expander->depth].macro->is_expanding = false;
  }
  return ca_lex(expander->lexer);
}

static bool enter_body(ca_expander *expander, ca_macro *macro, uint32_t use_offset) {
  if (macro->state != CA_MACRO_PLAIN || expander->depth == CA_MAX_EXPANSION_DEPTH ||
      macro->body_length > expander->macros->budget)
    return false;
  expander->macros->budget -= macro->body_length;
  expander->bodies[expander->depth].lexer = (ca_lexer){macro->body, macro->body};
  expander->bodies[expander->depth++].macro = macro;
  expander->use_offset = use_offset;
  macro->is_expanding = true;
  return true;
}

ca_token ca_expander_expand(ca_expander *expander) {
  for (;;) {
    ca_token token = ca_expander_read(expander);
    if (token.kind != CA_TOKEN_NAME) return token;
    ca_macro *macro = ca_macros_find(expander->macros, &token);
    if (!macro || macro->state == CA_MACRO_UNDEFINED || macro->is_expanding) return token;
    if (enter_body(expander, macro, token.offset)) continue;
    token.kind = CA_TOKEN_UNKNOWN;
    return token;
  }
}
