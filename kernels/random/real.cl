// Draws that are computed in floating point.
#include "random/words.cl"

#if BITS == 32
#define REAL(literal) ((T)(literal##f))
#define FRACTION_BITS 23
#define WORD_STEP REAL(0x1p-32)
#else
#define REAL(literal) ((T)(literal))
#define FRACTION_BITS 52
#define WORD_STEP REAL(0x1p-64)
#endif
#define LN2 REAL(0.69314718055994531)

#include "random/math.cl"

#include "random/continuous.cl"

#include "random/gamma.cl"

#include "random/counts.cl"

#undef REAL
#undef LN2
#undef FRACTION_BITS
#undef WORD_STEP
#include "random/close.cl"
