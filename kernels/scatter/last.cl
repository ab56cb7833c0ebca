// Finds the last position that holds each offset, with a hash table of positions from 1. One launch
// enters every position, and the next stores each offset, made negative unless its position won.

// A table that covers the whole range of offsets needs no hashing, and has no collisions.
INLINE uint first_slot(long offset, uint slot_bits, uint hashed) {
  return hashed ? (ulong)offset * 0x9e3779b97f4a7c15ul >> (64 - slot_bits)
                : offset & ((1u << slot_bits) - 1);
}

KERNEL scatter_last(global uint *table, uint slot_bits, uint hashed, index_t size, HOLES) {
  uint i = GROUP_ID * GROUP + LOCAL_ID;
  if (i >= size) return;
#ifndef store_LANES
  i = size - 1 - i; // the likely winners go first, so that the others only have to look
#endif
  long offset = starts(i);
  for (uint slot = first_slot(offset, slot_bits, hashed);;
       slot = (slot + 1) & ((1u << slot_bits) - 1)) {
#ifdef store_LANES
    uint holder = table[slot];
    if (holder != i + 1 && hashed && starts(holder - 1) != offset) continue;
    store(i, holder == i + 1 ? offset : LONG_MIN / 2, 1);
#else
    uint holder = hashed ? atomic_cmpxchg(table + slot, 0, i + 1) : 0;
    if (holder && starts(holder - 1) != offset) continue;
    if (!hashed || (holder && holder <= i)) atomic_max(table + slot, i + 1);
#endif
    return;
  }
}
