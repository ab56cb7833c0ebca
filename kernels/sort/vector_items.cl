// Sixteen items in a CPU's vector registers. `vector` is a type hole of the items' words.
#include "sort/key.cl"
#include "sort/least.cl"

#define LANES 16
#define LANE_NUMBERS vector_fn(lane_numbers)()
#define READ_VECTOR(at) vector_fn(read)((global const vector_element_t *)(at), false)
#define WRITE_VECTOR(at, lanes) vector_fn(write)((global vector_element_t *)(at), false, lanes)

#if ITEM_BYTES == 16
typedef struct {
  ulong16 key, place;
} items_t;

INLINE items_t items_of(ulong16 key, ulong16 place) {
  items_t items = {key, place};
  return items;
}

INLINE items_t make_items(words_t keys, ulong16 places) {
  return items_of(CAST_TO(ulong16, keys), places);
}

INLINE items_t read_items(global const item_t *at) {
  ulong16 a = READ_VECTOR(at), b = READ_VECTOR(at + 8);
  return items_of((ulong16)(a.even, b.even), (ulong16)(a.odd, b.odd));
}

INLINE void write_items(global item_t *at, items_t items) {
  WRITE_VECTOR(at, ((ulong16)(items.key.lo, items.place.lo)).s08192a3b4c5d6e7f);
  WRITE_VECTOR(at + 8, ((ulong16)(items.key.hi, items.place.hi)).s08192a3b4c5d6e7f);
}

#define ITEMS_KEYS(items) CAST_TO(WORDS, (items).key)
#define ITEMS_PLACES(items) (items).place
#define LAST_ITEMS items_of((ulong16)(-1), (ulong16)(-1))
#define SWIZZLE(items, lanes) items_of((items).key.lanes, (items).place.lanes)
#define PICK(mask, a, b) items_of((mask) ? (a).key : (b).key, (mask) ? (a).place : (b).place)
#define PRECEDE(a, b) (((a).key < (b).key) | (((a).key == (b).key) & ((a).place < (b).place)))
#else
typedef vector_t items_t;

#if WITH_PLACES
INLINE items_t make_items(words_t keys, ulong16 places) {
  return CAST_TO(ulong16, keys) << 32 | places;
}
#define ITEMS_KEYS(items) CAST_TO(WORDS, (items) >> 32)
#define ITEMS_PLACES(items) ((items)&0xfffffffful)
#else
INLINE items_t make_items(words_t keys, vector_t places) { return keys; }
#define ITEMS_KEYS(items) (items)
#endif

INLINE items_t read_items(global const item_t *at) { return READ_VECTOR(at); }
INLINE void write_items(global item_t *at, items_t items) { WRITE_VECTOR(at, items); }

#define LAST_ITEMS ((items_t)(-1))
#define SWIZZLE(items, lanes) (items).lanes
#define PICK(mask, a, b) ((mask) ? (a) : (b))
#define PRECEDE(a, b) ((a) < (b))
#endif
