// Gamma and beta, by Marsaglia and Tsang's rejection method (2000).

// log(1 + t) - t + t^2/2 - t^3/3. Their test is this, times 3d, once the terms that cancel are
// gone.
INLINE T FN(log1p_remainder)(T t) {
  T series = (t * t) * (t * t) * fma(t, fma(t, REAL(-1.0) / 6, REAL(0.2)), REAL(-0.25));
  T x = REAL(1.0) + t, held = x - REAL(1.0);
  T direct = fma(held * held, fma(held, REAL(-1.0) / 3, REAL(0.5)), FN(portable_log)(x) - held);
  return t * t < (BITS == 32 ? REAL(0x1p-12) : REAL(0x1p-24)) ? series : direct;
}

// Most attempts pass on a bound of the remainder, t^4/4 over the lesser of 1 and 1 + t.
INLINE MASK FN(gamma_rejects)(MASK pending, T d, T t, T u) {
  T room = (REAL(1.0) - u) * (t < REAL(0.0) ? REAL(1.0) + t : REAL(1.0));
  MASK doubted = pending && !(room > REAL(0.75) * d * ((t * t) * (t * t)));
  if (!FN(any_lane)(doubted)) return doubted;
  T chance = FN(portable_exp)(d * (REAL(3.0) * FN(log1p_remainder)(t)));
  return doubted && !(t > REAL(-1.0) && u < chance);
}

// A shape below 1 is raised by 1, and the caller multiplies by exp(-penalty / shape).
typedef struct {
  T value, penalty;
} FN(gamma_parts);

// Takes half of the turns, from `first_turn`: one for the penalty, and then two an attempt.
INLINE FN(gamma_parts) FN(standard_gamma)(random_source source, uint first_turn, T shape) {
  MASK raised = shape < REAL(1.0), pending = shape == shape;
  T d = shape + (raised ? REAL(2.0) / 3 : REAL(-1.0) / 3), c = (REAL(1.0) / 3) / sqrt(d);
  T root = REAL(1.0), penalty = REAL(0.0);
  uint turn = first_turn + 1;
  do {
    T t = c * FN(normal_of)(FN(polar_words)(source, turn, TURNS));
    T u = FN(open_unit_of)(FN(words)(source, turn + 1, TURNS));
    root = pending ? REAL(1.0) + t : root;
    pending = FN(gamma_rejects)(pending, d, t, u);
    turn += 2;
  } while (FN(any_lane)(pending) && turn + 1 < first_turn + TURNS / 2);
  if (FN(any_lane)(raised))
    penalty = raised ? FN(exponential_of)(FN(words)(source, first_turn, TURNS)) : penalty;
  return (FN(gamma_parts)){d * (root * root * root), penalty};
}

INLINE T FN(random_gamma)(DRAW, T shape, T scale) {
  FN(gamma_parts) x = FN(standard_gamma)(SOURCE, 0, shape);
  if (FN(any_lane)(shape < REAL(1.0))) x.value *= FN(portable_exp)(-x.penalty / shape);
  return x.value * scale;
}

// x / (x + y) for two gammas. With small shapes both may underflow, so only their ratio is formed.
INLINE T FN(random_beta)(DRAW, T a, T b) {
  FN(gamma_parts) x = FN(standard_gamma)(SOURCE, 0, a);
  FN(gamma_parts) y = FN(standard_gamma)(SOURCE, TURNS / 2, b);
  T least = a < b ? a : b;
  if (FN(any_lane)(least < REAL(1.0))) {
    T lead = (y.penalty * (least / b) - x.penalty * (least / a)) / least;
    T shrink = FN(portable_exp)(-fabs(lead));
    x.value *= lead < REAL(0.0) ? shrink : REAL(1.0);
    y.value *= lead < REAL(0.0) ? REAL(1.0) : shrink;
  }
  return REAL(0.5) * x.value / fma(REAL(0.5), x.value, REAL(0.5) * y.value);
}
