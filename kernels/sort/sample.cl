// The words of a sample sort's state, which start as zeros.
#define GAVE_UP_AT 0
// Dealing loses the order of zeros and of NaNs, so their signs are listed with their places.
#define SPECIAL_COUNT_AT 1
#define SPECIALS_AT 2
#define MOST_SPECIALS 2048
#define SPECIAL_NEGATIVE 1
#define SPECIAL_NAN 2
// Then, for each level, a zero and a word for each segment. That word is first the segment's count,
// then its start, and once its items are dealt, its end. The root is the whole row.
#define ROOT_AT (SPECIALS_AT + 2 * MOST_SPECIALS)
