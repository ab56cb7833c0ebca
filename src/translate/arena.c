#include "translate/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct ca_arena_block {
  struct ca_arena_block *next;
  max_align_t contents[];
} block;

void *ca_arena_take(ca_arena *arena, size_t count, size_t size) {
  block *taken = calloc(1, sizeof *taken + count * size);
  arena->failed |= !taken;
  if (!taken) return NULL;
  taken->next = arena->blocks;
  arena->blocks = taken;
  return taken->contents;
}

char *ca_arena_copy(ca_arena *arena, const char *bytes, size_t length) {
  char *copy = ca_arena_take(arena, length + 1, 1);
  return copy ? memcpy(copy, bytes, length) : NULL;
}

void ca_arena_free(ca_arena *arena) {
  while (arena->blocks) {
    block *next = arena->blocks->next;
    free(arena->blocks);
    arena->blocks = next;
  }
}
