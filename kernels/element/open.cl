// Stands before each library of element functions, to say which type it is for.
#define T ${type}
#define FN(name) name##_${suffix}
#define ELEMENT ${element}
#define KIND ${kind}
#define LANES ${lanes}
#define SIGNED ${signed}
// These describe each half of a complex number, and all of any other.
#define PART ${part}
#define PART_FN(name) name##_${part_suffix}
#define BITS ${bits}

#if LANES == 1
#define VECTOR(scalar) scalar
#define CONVERT(type, x) ((type)(x))
#else
#define VECTOR(scalar) PASTE(scalar, LANES)
#if CLANG_VECTORS
#define CONVERT(type, x) __builtin_convertvector(x, type)
#else
#define CONVERT(type, x) PASTE(convert_, type)(x)
#endif
#endif

// Lanes of parts, of the signed integers as wide as them, and of booleans, which are 0 or 1.
#define R VECTOR(PART)
#define MASK VECTOR(${mask})
#define BOOLS VECTOR(uchar)
// From a comparison's result, which is -1 in a vector and 1 in a scalar.
#define TRUTH(comparison) (CONVERT(BOOLS, comparison) & (BOOLS)(1))
