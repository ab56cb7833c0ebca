// Operators, comparisons and maths: the rules for their types, and their nodes.
#ifndef CA_OPS_ELEMENTWISE_H
#define CA_OPS_ELEMENTWISE_H

#include "fuse/node.h"

// X(enumerator, name, operands, cost, kinds it accepts, how its types follow)
#define CA_FUNCTIONS(X)                                                                            \
  X(ADD, add, 2, 1, ALL, SAME)                                                                     \
  X(SUBTRACT, subtract, 2, 1, NUMBERS, SAME)                                                       \
  X(MULTIPLY, multiply, 2, 1, ALL, SAME)                                                           \
  X(DIVIDE, divide, 2, 3, ALL, QUOTIENT)                                                           \
  X(POWER, power, 2, 20, ALL, QUOTIENT)                                                            \
  X(FLOOR_DIVIDE, floor_divide, 2, 10, REALS, COUNTING)                                            \
  X(MODULO, modulo, 2, 10, REALS, COUNTING)                                                        \
  X(NEGATIVE, negative, 1, 1, NUMBERS, SAME)                                                       \
  X(AND, bitwise_and, 2, 1, INTEGERS, SAME)                                                        \
  X(OR, bitwise_or, 2, 1, INTEGERS, SAME)                                                          \
  X(XOR, bitwise_xor, 2, 1, INTEGERS, SAME)                                                        \
  X(INVERT, invert, 1, 1, INTEGERS, SAME)                                                          \
  X(SHIFT_LEFT, shift_left, 2, 1, INTEGERS, COUNTING)                                              \
  X(SHIFT_RIGHT, shift_right, 2, 1, INTEGERS, COUNTING)                                            \
  X(EQ, eq, 2, 1, ALL, COMPARISON)                                                                 \
  X(NE, ne, 2, 1, ALL, COMPARISON)                                                                 \
  X(LT, lt, 2, 1, ALL, COMPARISON)                                                                 \
  X(LE, le, 2, 1, ALL, COMPARISON)                                                                 \
  X(GT, gt, 2, 1, ALL, COMPARISON)                                                                 \
  X(GE, ge, 2, 1, ALL, COMPARISON)                                                                 \
  X(MINIMUM, minimum, 2, 1, ALL, SAME)                                                             \
  X(MAXIMUM, maximum, 2, 1, ALL, SAME)                                                             \
  X(ABS, abs, 1, 2, ALL, PART)                                                                     \
  X(SIGN, sign, 1, 1, NUMBERS, SAME)                                                               \
  X(SQUARE, square, 1, 1, ALL, QUOTIENT)                                                           \
  X(SQRT, sqrt, 1, 3, ALL, FLOATING)                                                               \
  X(EXP, exp, 1, 10, ALL, FLOATING)                                                                \
  X(EXPM1, expm1, 1, 10, ALL, FLOATING)                                                            \
  X(LOG, log, 1, 10, ALL, FLOATING)                                                                \
  X(LOG1P, log1p, 1, 10, ALL, FLOATING)                                                            \
  X(LOG2, log2, 1, 10, ALL, FLOATING)                                                              \
  X(LOG10, log10, 1, 10, ALL, FLOATING)                                                            \
  X(SIN, sin, 1, 10, ALL, FLOATING)                                                                \
  X(COS, cos, 1, 10, ALL, FLOATING)                                                                \
  X(TAN, tan, 1, 10, ALL, FLOATING)                                                                \
  X(ASIN, asin, 1, 10, ALL, FLOATING)                                                              \
  X(ACOS, acos, 1, 10, ALL, FLOATING)                                                              \
  X(ATAN, atan, 1, 10, ALL, FLOATING)                                                              \
  X(SINH, sinh, 1, 10, ALL, FLOATING)                                                              \
  X(COSH, cosh, 1, 10, ALL, FLOATING)                                                              \
  X(TANH, tanh, 1, 10, ALL, FLOATING)                                                              \
  X(ERF, erf, 1, 10, REALS, FLOATING)                                                              \
  X(ATAN2, atan2, 2, 10, REALS, FLOATING)                                                          \
  X(HYPOT, hypot, 2, 5, REALS, FLOATING)                                                           \
  X(FLOOR, floor, 1, 1, REALS, SAME)                                                               \
  X(CEIL, ceil, 1, 1, REALS, SAME)                                                                 \
  X(ROUND, round, 1, 1, ALL, SAME)                                                                 \
  X(ISNAN, isnan, 1, 1, ALL, TEST)                                                                 \
  X(ISINF, isinf, 1, 1, ALL, TEST)                                                                 \
  X(ISFINITE, isfinite, 1, 1, ALL, TEST)                                                           \
  X(REAL_PART, real, 1, 0, ALL, PART)                                                              \
  X(IMAG_PART, imag, 1, 0, ALL, PART)                                                              \
  X(CONJ, conj, 1, 1, ALL, SAME)                                                                   \
  X(ANGLE, angle, 1, 10, ALL, FLOATING_PART)                                                       \
  X(MAKE_COMPLEX, complex, 2, 0, REALS, FROM_PARTS)

#define CA_ENUMERATE(enumerator, ...) CA_##enumerator,
typedef enum ca_function { CA_FUNCTIONS(CA_ENUMERATE) CA_FUNCTION_COUNT } ca_function;
#undef CA_ENUMERATE

// An array, or if that is NULL, a Lua scalar.
typedef struct ca_value {
  const ca_array *array;
  ca_scalar scalar;
} ca_value;

static inline ca_value ca_array_value(const ca_array *array) { return (ca_value){.array = array}; }
static inline ca_value ca_scalar_value(ca_scalar scalar) { return (ca_value){.scalar = scalar}; }

int ca_function_operands(ca_function function);

// In each of these, at least one value is an array. All are lazy.
ca_status ca_apply(ca_function function, const ca_value *values, ca_array *result);
ca_status ca_apply_unary(ca_function function, const ca_array *a, ca_array *result);
ca_status ca_apply_binary(ca_function function, const ca_array *a, const ca_array *b,
                          ca_array *result);
ca_status ca_apply_scalar(ca_function function, const ca_array *a, ca_scalar b, ca_array *result);
// `a` where the condition is not zero, and `b` elsewhere.
ca_status ca_pick(const ca_array *condition, ca_value a, ca_value b, ca_array *result);

// 0, 1, 2... in row-major order, as an integer dtype.
ca_status ca_positions(ca_device *device, ca_dtype dtype, const ca_shape *shape, ca_array *result);

#endif
