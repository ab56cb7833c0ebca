// Hands lanes of sorted keys and their places to whichever of the two results is wanted.
#if ${with_values}
#define STORE_VALUES(i, keys, count) store_value(i, key_values(keys, flip), count)
#else
#define STORE_VALUES(i, keys, count) (void)0
#endif

#if WITH_PLACES
#define STORE_PLACES(i, places, count) store_place(i, CAST_TO(LANES_OF(long), places) + 1L, count)
#else
#define STORE_PLACES(i, places, count) (void)0
#endif
