// What sorts move about: a key, alone or with the place in its row that it came from.
#define KEY_BITS ${key_bits}
#define ITEM_BYTES ${item_bytes}
#define WITH_PLACES ${with_places}

#if KEY_BITS == 64
#define WORD ulong
#else
#define WORD uint
#endif
typedef WORD word_t;

#if ITEM_BYTES == 16
typedef ulong2 item_t;
INLINE item_t make_item(word_t key, index_t place) { return (item_t)(key, place); }
INLINE word_t item_key(item_t item) { return item.x; }
INLINE index_t item_place(item_t item) { return item.y; }
INLINE bool item_precedes(item_t a, item_t b) { return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y)); }
#else
#if WITH_PLACES
typedef ulong item_t;
INLINE item_t make_item(word_t key, index_t place) { return (ulong)key << 32 | (uint)place; }
INLINE word_t item_key(item_t item) { return item >> 32; }
INLINE index_t item_place(item_t item) { return (uint)item; }
#else
typedef word_t item_t;
INLINE item_t make_item(word_t key, index_t place) { return key; }
INLINE word_t item_key(item_t item) { return item; }
#endif
INLINE bool item_precedes(item_t a, item_t b) { return a < b; }
#endif

// Pads a tile: no item comes after it.
#define LAST_ITEM ((item_t)(-1))
