// Counts each distinct key of a span in a hash table, and gives up once they are too many.
#include "sort/tally.cl"

#include "sort/least.cl"

#define SLOT_BITS ${slot_bits}
#define SLOTS (1 << SLOT_BITS)
#define BATCH 256
// Neighbours take turns among these, since a core is slow to add to one counter over and over.
#define COUNTERS 4

typedef struct {
  word_t keys[SLOTS];
  uint counts[SLOTS][COUNTERS];
} table_t;

INLINE uint count_in(global const table_t *table, uint slot) {
  uint sum = 0;
  UNROLL for (int counter = 0; counter < COUNTERS; counter++) sum += table->counts[slot][counter];
  return sum;
}

INLINE uint16 slots_of(words_t keys) {
  keys ^= keys >> (4 * sizeof(word_t));
  return CAST_TO(uint16, keys) * 0x9e3779b1u >> (32 - SLOT_BITS);
}

// Finds or takes the key's slot, from `slot` on. An empty one holds key 0, and needs no taking.
INLINE size_t probe(global table_t *table, size_t slot, word_t key, uint *taken) {
  for (; table->keys[slot] != key; slot = (slot + 1) % SLOTS)
    if (count_in(table, slot) == 0) {
      table->keys[slot] = key;
      ++*taken;
      break;
    }
  return slot;
}

INLINE void count_batch(global table_t *table, index_t first, uint count, word_t flip, uint *taken,
                        HOLES) {
  union {
    words_t vectors[BATCH / LANES];
    word_t each[BATCH];
  } keys;
  union {
    uint16 vectors[BATCH / LANES];
    uint each[BATCH];
  } slots;
  words_t differences = 0;
  NO_UNROLL for (uint at = 0; at < count; at += LANES) {
    keys.vectors[at / LANES] = signed_keys(load(first + at), flip);
    slots.vectors[at / LANES] = slots_of(keys.vectors[at / LANES]);
    differences |= keys.vectors[at / LANES] ^ keys.vectors[0].x;
  }
#define COUNTS_OF(at) table->counts[probe(table, slots.each[at], keys.each[at], taken)]
  const bool all_equal = ~least_lane(~differences) == 0;
  if (all_equal) {
    COUNTS_OF(0)[0] += count;
    return;
  }
  size_t at = 0;
  NO_UNROLL while (at + COUNTERS <= count) {
    UNROLL for (int counter = 0; counter < COUNTERS; counter++, at++) COUNTS_OF(at)[counter]++;
  }
  NO_UNROLL for (; at < count; at++) COUNTS_OF(at)[0]++;
}

KERNEL tally_count(global tally_t *restrict tallies, global table_t *restrict tables,
                   index_t row_start, index_t length, index_t span, word_t flip, HOLES) {
  global tally_t *tally = tallies + GROUP_ID;
  global table_t *table = tables + GROUP_ID;
  for (uint slot = 0; slot < SLOTS; slot++) {
    table->keys[slot] = 0;
    UNROLL for (int counter = 0; counter < COUNTERS; counter++) table->counts[slot][counter] = 0;
  }
  tally->length = 0;
  uint taken = 0;
  index_t first = GROUP_ID * span, end = min(first + span, length);
  for (index_t batch = first; batch < end; batch += BATCH) {
    count_batch(table, row_start + batch, min(end - batch, (index_t)BATCH), flip, &taken,
                PASS_HOLES);
    if (taken >= MOST_KEYS) return;
  }

  uint listed = 0;
  NO_UNROLL for (uint slot = 0; slot < SLOTS; slot++) {
    if (count_in(table, slot) == 0) continue;
    tally->keys[listed] = table->keys[slot];
    tally->counts[listed++] = count_in(table, slot);
  }
  tally->length = listed;
}
