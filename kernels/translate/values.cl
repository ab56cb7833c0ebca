// Lua's values and operators. Where the translator knows a type, the tag is a constant and the
// compiler drops it, with the fields that nothing reads.

// `f` holds every number, so an operation that gives a float never looks at a tag. A boolean is 0
// or 1 in every field. `low` is the low half of `i`, which is all that a narrow integer needs.
typedef struct {
  int tag, low;
  long i;
  LUA_REAL f;
} LUA_VALUE;

INLINE LUA_VALUE LUA(make)(int tag, long i, LUA_REAL f) {
  LUA_VALUE value = {tag, (int)i, i, f};
  return value;
}

INLINE LUA_VALUE LUA(nil)(void) { return LUA(make)(LUA_NIL, 0, 0); }
INLINE LUA_VALUE LUA(boolean)(bool b) { return LUA(make)(LUA_FALSE + b, b, b); }
INLINE LUA_VALUE LUA(integer)(long i) { return LUA(make)(LUA_INTEGER, i, (LUA_REAL)i); }
INLINE LUA_VALUE LUA(real)(LUA_REAL f) { return LUA(make)(LUA_FLOAT, 0, f); }

// For an integer that is known to fit in 32 bits.
INLINE LUA_VALUE LUA(narrow)(LUA_VALUE a) { return LUA(make)(LUA_INTEGER, a.low, (LUA_REAL)a.low); }

INLINE LUA_VALUE LUA(pick)(bool first, LUA_VALUE a, LUA_VALUE b) {
  return LUA(make)(first ? a.tag : b.tag, first ? a.i : b.i, first ? a.f : b.f);
}

// Conversions.

INLINE bool LUA(in_range)(LUA_REAL f) { return (f >= -0x1p63f) & (f < 0x1p63f); }

// A whole float as an integer, if one fits.
INLINE LUA_VALUE LUA(whole)(LUA_REAL f) {
  bool fits = LUA(in_range)(f);
  return LUA(make)(fits ? LUA_INTEGER : LUA_FLOAT, (long)(fits ? f : 0), f + 0);
}

INLINE LUA_VALUE LUA(tointeger)(LUA_VALUE a) {
  if (a.tag == LUA_INTEGER) return a;
  return LUA(pick)(LUA(in_range)(a.f) & (floor(a.f) == a.f), LUA(whole)(a.f), LUA(nil)());
}

// For a float beyond the integers, or NaN, as astype does.
INLINE long LUA(saturated)(LUA_VALUE a) {
  if (a.tag != LUA_FLOAT) return a.i;
  return LUA(in_range)(a.f) ? (long)a.f : a.f > 0 ? LONG_MAX : a.f < 0 ? LONG_MIN : 0;
}

// Whether an integer element can hold `a` without its fraction. A uint64 takes any integer's bits.
INLINE bool LUA(fits)(LUA_VALUE a, int bits, bool is_signed) {
  if (a.tag != LUA_FLOAT)
    return bits == 64 || ((ulong)a.i + ((ulong)is_signed << (bits - 1))) >> bits == 0;
  LUA_REAL limit = (LUA_REAL)(1ul << (bits - 1)) * (is_signed ? 1 : 2);
  return a.f < limit && trunc(a.f) >= (is_signed ? -limit : 0);
}

INLINE long LUA(bits)(LUA_VALUE a) {
  return a.tag != LUA_FLOAT ? a.i : a.f < 0x1p63f ? (long)a.f : (long)(ulong)a.f;
}

// Integers wrap, and dividing one by 0 gives 0.

INLINE long LUA(add_integers)(long a, long b) { return (ulong)a + (ulong)b; }
INLINE long LUA(subtract_integers)(long a, long b) { return (ulong)a - (ulong)b; }
INLINE long LUA(multiply_integers)(long a, long b) { return (ulong)a * (ulong)b; }
INLINE long LUA(and_integers)(long a, long b) { return a & b; }
INLINE long LUA(or_integers)(long a, long b) { return a | b; }
INLINE long LUA(xor_integers)(long a, long b) { return a ^ b; }
INLINE long LUA(fmod_integers)(long a, long b) { return a % (b == 0 || b == -1 ? 1 : b); }

INLINE long LUA(modulo_integers)(long a, long b) {
  if (b > 0 && (b & (b - 1)) == 0) return a & (b - 1);
  long rest = LUA(fmod_integers)(a, b);
  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

INLINE long LUA(floor_divide_integers)(long a, long b) {
  if (b == 0 || b == -1) return LUA(multiply_integers)(a, b);
  if (b > 0 && (b & (b - 1)) == 0) return a >> (63 - clz(b));
  long quotient = a / b;
  return quotient - (quotient * b != a && (a ^ b) < 0);
}

INLINE long LUA(shift_left_integers)(long a, long b) {
  return b <= -64 || b >= 64 ? 0 : b < 0 ? (ulong)a >> -b : (ulong)a << b;
}

INLINE long LUA(shift_right_integers)(long a, long b) {
  return LUA(shift_left_integers)(a, LUA(subtract_integers)(0, b));
}

INLINE LUA_REAL LUA(add_reals)(LUA_REAL a, LUA_REAL b) { return a + b; }
INLINE LUA_REAL LUA(subtract_reals)(LUA_REAL a, LUA_REAL b) { return a - b; }
INLINE LUA_REAL LUA(multiply_reals)(LUA_REAL a, LUA_REAL b) { return a * b; }
INLINE LUA_REAL LUA(divide_reals)(LUA_REAL a, LUA_REAL b) { return a / b; }
INLINE LUA_REAL LUA(floor_divide_reals)(LUA_REAL a, LUA_REAL b) { return floor(a / b); }
INLINE LUA_REAL LUA(modulo_reals)(LUA_REAL a, LUA_REAL b) { return LUA_REAL_FN(modulo)(a, b); }

INLINE LUA_REAL LUA(fmod_reals)(LUA_REAL a, LUA_REAL b) {
  return copysign(LUA(modulo_reals)(fabs(a), fabs(b)), a);
}

INLINE LUA_REAL LUA(power_reals)(LUA_REAL a, LUA_REAL b) {
  return b == 2 ? a * a : LUA_REAL_FN(power)(a, b);
}

// For operands that may be integers or floats.
#undef LUA_BY_TAGS
#define LUA_BY_TAGS(name, on_integers, on_reals)                                                   \
  INLINE LUA_VALUE name(LUA_VALUE a, LUA_VALUE b) {                                                \
    if (a.tag == LUA_INTEGER && b.tag == LUA_INTEGER) return LUA(integer)(on_integers(a.i, b.i));  \
    return LUA(real)(on_reals(a.f, b.f));                                                          \
  }

LUA_BY_TAGS(LUA(add), LUA(add_integers), LUA(add_reals))
LUA_BY_TAGS(LUA(subtract), LUA(subtract_integers), LUA(subtract_reals))
LUA_BY_TAGS(LUA(multiply), LUA(multiply_integers), LUA(multiply_reals))
LUA_BY_TAGS(LUA(modulo), LUA(modulo_integers), LUA(modulo_reals))
LUA_BY_TAGS(LUA(floor_divide), LUA(floor_divide_integers), LUA(floor_divide_reals))
LUA_BY_TAGS(LUA(fmod_of_two), LUA(fmod_integers), LUA(fmod_reals))

INLINE LUA_VALUE LUA(negative)(LUA_VALUE a) {
  if (a.tag == LUA_INTEGER) return LUA(integer)(LUA(subtract_integers)(0, a.i));
  return LUA(real)(LUA_REAL_FN(negative)(a.f));
}

// Comparisons, which are exact between an integer and a float.

// For numbers whose floats are equal: below, at or above 0 as `a` is to `b`.
INLINE int LUA(break_tie)(LUA_VALUE a, LUA_VALUE b) {
  if (a.tag == b.tag) return a.tag == LUA_INTEGER ? (a.i > b.i) - (a.i < b.i) : 0;
  long integer = a.tag == LUA_INTEGER ? a.i : b.i;
  if (integer >= -(1 << 24) && integer <= 1 << 24) return 0;
  int order = a.f >= 0x1p63f ? -1 : (integer > (long)a.f) - (integer < (long)a.f);
  return a.tag == LUA_INTEGER ? order : -order;
}

INLINE bool LUA(lt)(LUA_VALUE a, LUA_VALUE b) {
  if (a.tag == LUA_INTEGER && b.tag == LUA_INTEGER) return a.i < b.i;
  return a.f < b.f || (a.f == b.f && LUA(break_tie)(a, b) < 0);
}

INLINE bool LUA(le)(LUA_VALUE a, LUA_VALUE b) {
  if (a.tag == LUA_INTEGER && b.tag == LUA_INTEGER) return a.i <= b.i;
  return a.f < b.f || (a.f == b.f && LUA(break_tie)(a, b) <= 0);
}

INLINE bool LUA(eq)(LUA_VALUE a, LUA_VALUE b) {
  if (a.tag < LUA_INTEGER || b.tag < LUA_INTEGER) return a.tag == b.tag;
  return a.f == b.f && LUA(break_tie)(a, b) == 0;
}

// Numeric loops, which count in integers if their start and their step are integers.

INLINE bool LUA(enter_loop)(LUA_VALUE *counter, LUA_VALUE *limit, LUA_VALUE *step) {
  if (counter->tag != LUA_INTEGER || step->tag != LUA_INTEGER) {
    *counter = LUA(real)(counter->f);
    return !(step->f > 0 ? limit->f < counter->f : counter->f < limit->f);
  }
  bool rises = step->i > 0;
  if (limit->tag != LUA_INTEGER) {
    LUA_REAL last = rises ? floor(limit->f) : ceil(limit->f);
    if (!LUA(in_range)(last) && (last > 0) != rises) return false;
    *limit = LUA(integer)(LUA(in_range)(last) ? (long)last : rises ? LONG_MAX : LONG_MIN);
  }
  return rises ? counter->i <= limit->i : counter->i >= limit->i;
}

// An integer counter never passes its limit, so it can't wrap.
INLINE bool LUA(step_loop)(LUA_VALUE *counter, LUA_VALUE limit, LUA_VALUE step, bool narrow) {
  if (narrow && step.i == 1) {
    if (counter->low >= limit.low) return false;
    *counter = LUA(integer)(counter->low + 1);
    return true;
  }
  if (counter->tag != LUA_INTEGER) {
    counter->f += step.f;
    return step.f > 0 ? counter->f <= limit.f : limit.f <= counter->f;
  }
  ulong ahead = (ulong)limit.i - (ulong)counter->i;
  bool goes_on = step.i == 1  ? counter->i < limit.i
                 : step.i > 0 ? ahead >= (ulong)step.i
                              : -ahead >= -(ulong)step.i;
  if (goes_on) *counter = LUA(integer)(counter->i + step.i);
  return goes_on;
}
