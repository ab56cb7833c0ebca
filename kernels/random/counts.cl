// Poisson and binomial counts: by inversion for a mean below 10, and above it by Hoermann's
// transformed rejection (PTRS and BTRS, 1993).
#define COUNTS VECTOR(long)
#define LEAST_REJECTED_MEAN REAL(10.0)

// Walks up from 0, whose chance is `chance`. That of k + 1 is that of k times
// (trials - used * k) * odds / (k + 1). Rounding may leave a rest that no chance covers.
INLINE T FN(count_by_inversion)(random_source source, MASK wanted, T chance, T trials, T used,
                                T odds) {
  const T negligible = BITS == 32 ? REAL(0x1p-28) : REAL(0x1p-58);
  T rest = FN(open_unit_of)(FN(words)(source, 0, TURNS)) - chance, count = REAL(0.0);
  // No chance from 64 on counts, but lanes past an array's end may hold any parameters.
  NO_UNROLL for (ELEMENT next = 1; next < 64 && FN(any_lane)(wanted); next++) {
    chance *= trials * odds * (1 / next);
    wanted = wanted && rest >= REAL(0.0) && chance > negligible;
    count = wanted ? (T)(next) : count;
    rest -= chance;
    trials -= used;
  }
  return count;
}

// log(m!) less Stirling's formula for it, for a whole m from 1.
INLINE T FN(stirling_error)(T m) {
  T inverse = REAL(1.0) / m, square = inverse * inverse;
  T sum = fma(square, fma(square, REAL(1.0) / 1188, REAL(-1.0) / 1680), REAL(1.0) / 1260);
  T error = inverse * fma(square, fma(square, sum, REAL(-1.0) / 360), REAL(1.0) / 12);
  error = m == REAL(1.0) ? REAL(0.08106146679532726) : error;
  error = m == REAL(2.0) ? REAL(0.04134069595540929) : error;
  error = m == REAL(3.0) ? REAL(0.02767792568499834) : error;
  error = m == REAL(4.0) ? REAL(0.02079067210376509) : error;
  return m == REAL(5.0) ? REAL(0.01664469118982119) : error;
}

// The logarithm of sqrt(2 pi mean) times the Poisson chance of k, which is `gap` above the mean.
// Written about the mean, it keeps its digits however large that is.
INLINE T FN(log_weight)(T k, T gap, T mean) {
  T m = k + REAL(1.0), lead = gap + REAL(1.0), s = lead / (m + mean), excess = FN(atanh_excess)(s);
  T weight = (s + excess) - fma(lead, s, REAL(2.0) * m * excess);
  MASK distant = s * s > REAL(0.029);
  if (FN(any_lane)(distant))
    weight = distant ? fma(REAL(0.5) - m, FN(portable_log)(m / mean), lead) : weight;
  return weight - FN(stirling_error)(m);
}

// The curve above the chances. Counts are held as offsets from `whole`, the floor of the mean.
typedef struct {
  bool binomial;
  T trials, mean, whole;
  T a, b, shift;
  T sure; // the share of the height that lies below the chances, away from the ends
  T height;
} FN(hat);

// A binomial chance is a constant times the Poisson chances of its successes and of its failures.
INLINE T FN(weight)(const FN(hat) * hat, T offset) {
  T k = hat->whole + offset, gap = offset - (hat->mean - hat->whole);
  T sum = FN(log_weight)(k, gap, hat->mean);
  if (hat->binomial) sum += FN(log_weight)(hat->trials - k, -gap, hat->trials - hat->mean);
  return k >= REAL(0.0) && k <= hat->trials ? FN(portable_exp)(sum) : REAL(0.0);
}

// Takes two turns an attempt.
INLINE COUNTS FN(count_by_rejection)(random_source source, MASK pending, const FN(hat) * hat) {
  T offset = REAL(0.0), centre = (hat->mean - hat->whole) + hat->shift;
  NO_UNROLL for (uint turn = 0; turn < TURNS && FN(any_lane)(pending); turn += 2) {
    T u = FN(open_unit_of)(FN(words)(source, turn, TURNS)) - REAL(0.5);
    T v = FN(open_unit_of)(FN(words)(source, turn + 1, TURNS));
    T stretch = REAL(1.0) / (REAL(0.5) - fabs(u));
    T tried = floor(fma(fma(REAL(2.0) * hat->a, stretch, hat->b), u, centre));
    offset = pending ? tried : offset;
    pending = pending && !(fabs(u) <= REAL(0.43) && v <= hat->sure);
    if (!FN(any_lane)(pending)) break;
    // The other lanes stay at the mean, where the weight is cheapest.
    T weight = FN(weight)(hat, pending ? tried : REAL(0.0));
    pending = pending && !(v * hat->height <= weight * fma(hat->a * stretch, stretch, hat->b));
  }
  return CONVERT(COUNTS, hat->whole) + CONVERT(COUNTS, offset);
}

INLINE COUNTS FN(choose_counts)(MASK first, COUNTS a, COUNTS b) {
  return CONVERT(COUNTS, first) ? a : b;
}

INLINE COUNTS FN(random_poisson)(DRAW, T mean) {
  MASK small = mean < LEAST_REJECTED_MEAN;
  COUNTS count = (COUNTS)(0);
  if (FN(any_lane)(small))
    count = CONVERT(COUNTS, FN(count_by_inversion)(SOURCE, small, FN(portable_exp)(-mean),
                                                   REAL(1.0), REAL(0.0), mean));
  if (!FN(any_lane)(!small)) return count;
  T spread = sqrt(mean), b = fma(REAL(2.53), spread, REAL(0.931));
  T height = (REAL(1.1239) + REAL(1.1328) / (b - REAL(3.4))) * REAL(2.5066282746310005) * spread;
  T a = fma(REAL(0.02483), b, REAL(-0.059)), sure = REAL(0.9277) - REAL(3.6224) / (b - REAL(2.0));
  FN(hat) hat = {false, (T)(INFINITY), mean, floor(mean), a, b, REAL(0.43), sure, height};
  return FN(choose_counts)(small, count, FN(count_by_rejection)(SOURCE, !small, &hat));
}

// (1 - p)^n, for a p up to 1/2.
INLINE T FN(chance_of_none)(T n, T p) {
  T s = p / (REAL(2.0) - p), series = REAL(-2.0) * (s + FN(atanh_excess)(s));
  return FN(portable_exp)(n * (p < REAL(0.29) ? series : FN(portable_log)(REAL(1.0) - p)));
}

// Counts whichever of successes and failures is the rarer.
INLINE COUNTS FN(random_binomial)(DRAW, T n, T success) {
  MASK flipped = success > REAL(0.5);
  T p = flipped ? REAL(1.0) - success : success, q = REAL(1.0) - p, mean = n * p;
  MASK small = mean < LEAST_REJECTED_MEAN;
  COUNTS count = (COUNTS)(0);
  if (FN(any_lane)(small))
    count = CONVERT(COUNTS, FN(count_by_inversion)(SOURCE, small, FN(chance_of_none)(n, p), n,
                                                   REAL(1.0), p / q));
  if (FN(any_lane)(!small)) {
    T spread = sqrt(mean * q), b = fma(REAL(2.53), spread, REAL(1.15));
    T a = fma(REAL(0.0248), b, fma(REAL(0.01), p, REAL(-0.0873)));
    FN(hat) hat = {true, n, mean, floor(mean), a, b, REAL(0.5), REAL(0.92) - REAL(4.2) / b};
    T at_mode = FN(weight)(&hat, floor((mean - hat.whole) + p));
    hat.height = (REAL(2.83) + REAL(5.1) / b) * spread * at_mode;
    count = FN(choose_counts)(small, count, FN(count_by_rejection)(SOURCE, !small, &hat));
  }
  return FN(choose_counts)(flipped, CONVERT(COUNTS, n) - count, count);
}

#undef COUNTS
#undef LEAST_REJECTED_MEAN
