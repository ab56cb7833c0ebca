// Memory that is freed all at once, so that work can be abandoned at any point.
#ifndef CA_TRANSLATE_ARENA_H
#define CA_TRANSLATE_ARENA_H

#include "device/status.h"

// Starts as {0}. Running out of memory is sticky.
typedef struct ca_arena {
  struct ca_arena_block *blocks;
  bool failed;
} ca_arena;

// Zeroed, or NULL.
void *ca_arena_take(ca_arena *arena, size_t count, size_t size);
// A terminated copy, or NULL.
char *ca_arena_copy(ca_arena *arena, const char *bytes, size_t length);
void ca_arena_free(ca_arena *arena);

#endif
