// Lua's `math`: NAME_of takes one argument, and NAME_of_two takes two.
#include "translate/values.cl"

#undef LUA_OF_REAL
#define LUA_OF_REAL(name, expression)                                                              \
  INLINE LUA_VALUE name(LUA_VALUE a) { return LUA(real)(expression); }

LUA_OF_REAL(LUA(sqrt_of), LUA_REAL_FN(sqrt)(a.f))
LUA_OF_REAL(LUA(exp_of), LUA_REAL_FN(exp)(a.f))
LUA_OF_REAL(LUA(log_of), LUA_REAL_FN(log)(a.f))
LUA_OF_REAL(LUA(log10_of), LUA_REAL_FN(log10)(a.f))
LUA_OF_REAL(LUA(sin_of), LUA_REAL_FN(sin)(a.f))
LUA_OF_REAL(LUA(cos_of), LUA_REAL_FN(cos)(a.f))
LUA_OF_REAL(LUA(tan_of), LUA_REAL_FN(tan)(a.f))
LUA_OF_REAL(LUA(asin_of), LUA_REAL_FN(asin)(a.f))
LUA_OF_REAL(LUA(acos_of), LUA_REAL_FN(acos)(a.f))
LUA_OF_REAL(LUA(atan_of), LUA_REAL_FN(atan)(a.f))
LUA_OF_REAL(LUA(sinh_of), LUA_REAL_FN(sinh)(a.f))
LUA_OF_REAL(LUA(cosh_of), LUA_REAL_FN(cosh)(a.f))
LUA_OF_REAL(LUA(tanh_of), LUA_REAL_FN(tanh)(a.f))
LUA_OF_REAL(LUA(deg_of), (a.f * LUA_LITERAL(180 / M_PI, 180 / M_PI_F)))
LUA_OF_REAL(LUA(rad_of), (a.f * LUA_LITERAL(M_PI / 180, M_PI_F / 180)))
LUA_OF_REAL(LUA(fraction_of), a.f == trunc(a.f) ? 0 : a.f - trunc(a.f))

INLINE LUA_VALUE LUA(atan_of_two)(LUA_VALUE a, LUA_VALUE b) {
  return LUA(real)(LUA_REAL_FN(atan2)(a.f, b.f));
}

INLINE LUA_VALUE LUA(pow_of_two)(LUA_VALUE a, LUA_VALUE b) {
  return LUA(real)(LUA(power_reals)(a.f, b.f));
}

INLINE LUA_VALUE LUA(log_of_two)(LUA_VALUE a, LUA_VALUE base) {
  if (base.f == 2) return LUA(real)(LUA_REAL_FN(log2)(a.f));
  return base.f == 10 ? LUA(log10_of)(a) : LUA(real)(LUA(log_of)(a).f / LUA(log_of)(base).f);
}

INLINE LUA_VALUE LUA(abs_of)(LUA_VALUE a) {
  if (a.tag != LUA_INTEGER) return LUA(real)(fabs(a.f));
  return LUA(integer)(a.i < 0 ? LUA(subtract_integers)(0, a.i) : a.i);
}

INLINE LUA_VALUE LUA(floor_of)(LUA_VALUE a) {
  return LUA(pick)(a.tag == LUA_INTEGER, a, LUA(whole)(floor(a.f)));
}

INLINE LUA_VALUE LUA(ceil_of)(LUA_VALUE a) {
  return LUA(pick)(a.tag == LUA_INTEGER, a, LUA(whole)(ceil(a.f)));
}

INLINE LUA_VALUE LUA(modf_of)(LUA_VALUE a) {
  return LUA(pick)(a.tag == LUA_INTEGER, a, LUA(whole)(trunc(a.f)));
}

INLINE LUA_VALUE LUA(min_of_two)(LUA_VALUE a, LUA_VALUE b) {
  return LUA(pick)(LUA(lt)(b, a), b, a);
}
INLINE LUA_VALUE LUA(max_of_two)(LUA_VALUE a, LUA_VALUE b) {
  return LUA(pick)(LUA(lt)(a, b), b, a);
}

INLINE LUA_VALUE LUA(ult_of_two)(LUA_VALUE a, LUA_VALUE b) {
  return LUA(boolean)((ulong)a.i < (ulong)b.i);
}
