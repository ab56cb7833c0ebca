// Bitonic networks in a CPU's vector registers: blocks of 64 items, and merges of such blocks.
#include "sort/vector_items.cl"

#define BLOCK_VECTORS 4
#define BLOCK (BLOCK_VECTORS * LANES)
#define EACH_VECTOR(v) UNROLL for (uint v = 0; v < BLOCK_VECTORS; v++)
#define REVERSED(items) SWIZZLE(items, sfedcba9876543210)

INLINE void order(items_t *low, items_t *high) {
  items_t a = *low, b = *high;
  *low = PICK(PRECEDE(a, b), a, b);
  *high = PICK(PRECEDE(a, b), b, a);
}

// Orders each lane with its partner. Of the two, the lane with `bit` set takes the greater item.
INLINE items_t exchange(items_t own, items_t partners, vector_element_t bit) {
  order(&own, &partners);
  return PICK((LANE_NUMBERS & bit) != (vector_element_t)0, partners, own);
}

INLINE items_t merge_2(items_t v) { return exchange(v, SWIZZLE(v, s1032547698badcfe), 1); }
INLINE items_t merge_4(items_t v) { return merge_2(exchange(v, SWIZZLE(v, s23016745ab89efcd), 2)); }
INLINE items_t merge_8(items_t v) { return merge_4(exchange(v, SWIZZLE(v, s45670123cdef89ab), 4)); }
INLINE items_t merge_16(items_t v) {
  return merge_8(exchange(v, SWIZZLE(v, s89abcdef01234567), 8));
}

INLINE items_t sort_16(items_t v) {
  v = merge_2(v);
  v = merge_2(exchange(v, SWIZZLE(v, s32107654ba98fedc), 2));
  v = merge_4(exchange(v, SWIZZLE(v, s76543210fedcba98), 4));
  return merge_8(exchange(v, REVERSED(v), 8));
}

INLINE void merge_32(items_t *v) {
  order(&v[0], &v[1]);
  v[0] = merge_16(v[0]);
  v[1] = merge_16(v[1]);
}

INLINE void merge_64(items_t *v) {
  order(&v[0], &v[2]);
  order(&v[1], &v[3]);
  merge_32(v);
  merge_32(v + 2);
}

INLINE void sort_32(items_t *v) {
  v[0] = sort_16(v[0]);
  v[1] = sort_16(v[1]);
  v[1] = REVERSED(v[1]);
  merge_32(v);
}

INLINE void sort_64(items_t *v) {
  sort_32(v);
  sort_32(v + 2);
  items_t third = v[2];
  v[2] = REVERSED(v[3]);
  v[3] = REVERSED(third);
  merge_64(v);
}

// The vector from item `at`, padded beyond `count` items.
INLINE items_t read_padded(global const item_t *from, uint at, uint count) {
  items_t items = read_items(from + min(at, count - 1));
  return PICK(LANE_NUMBERS + (vector_element_t)at < (vector_element_t)count, items, LAST_ITEMS);
}

// One stage across blocks. A partner beyond `size` would be padding, and never move.
INLINE void exchange_blocks(global item_t *items, uint size, uint distance, bool mirrored) {
  for (uint first = distance; first < size; first += 2 * distance) {
    NO_UNROLL for (uint high = first; high < min(first + distance, size); high += LANES) {
      uint low = mirrored ? 2 * first - LANES - high : high - distance;
      items_t a = read_items(items + low), b = read_items(items + high);
      if (mirrored) b = REVERSED(b);
      order(&a, &b);
      if (mirrored) b = REVERSED(b);
      write_items(items + low, a);
      write_items(items + high, b);
    }
  }
}

// Writes whole blocks: the `count` items in order, then padding.
INLINE void network_sort(global const item_t *from, global item_t *to, uint count) {
  if (count <= LANES) {
    write_items(to, sort_16(read_padded(from, 0, count)));
    return;
  }
  uint size = (count + BLOCK - 1) & -BLOCK;
  items_t block[BLOCK_VECTORS];
  NO_UNROLL for (uint at = 0; at < size; at += BLOCK) {
    EACH_VECTOR(v) block[v] = read_padded(from, at + v * LANES, count);
    sort_64(block);
    EACH_VECTOR(v) write_items(to + at + v * LANES, block[v]);
  }
  for (uint sorted = BLOCK; sorted < size; sorted *= 2) {
    exchange_blocks(to, size, sorted, true);
    for (uint distance = sorted / 2; distance >= BLOCK; distance /= 2)
      exchange_blocks(to, size, distance, false);
    NO_UNROLL for (uint at = 0; at < size; at += BLOCK) {
      EACH_VECTOR(v) block[v] = read_items(to + at + v * LANES);
      merge_64(block);
      EACH_VECTOR(v) write_items(to + at + v * LANES, block[v]);
    }
  }
}
