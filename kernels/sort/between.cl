// The point `fraction` of the way from `low` to `high`, or NaN if `last` is.
INLINE T FN(between)(T low, T high, T last, T fraction) {
  // Working from the nearer end is exact at both. An infinite gap needs the plain weighted sum.
  T gap = high - low, rest = (T)(1) - fraction;
  T point = fraction < (T)(0.5f) ? low + gap * fraction : high - gap * rest;
  point = (fraction == (T)(0.5f)) | (gap - gap != (T)(0)) ? low * rest + high * fraction : point;
  point = (fraction == (T)(0)) | (low == high) ? low : point;
  return last != last ? last : point;
}
