// One result of a translated function that can't fail, as an element function.
${code}

#undef LUA_UNPACK
#define LUA_UNPACK(element, unpack, x)                                                             \
  element x##_lanes[LANES];                                                                        \
  PASTE(unpack, LANES)(x, x##_lanes)

// Lanes past the array's end hold anything, and a loop might never end on that.
#if ${loops}
INLINE T FN(${name})(index_t i, bool aligned LUA_PARAMETERS, long size ${parameters}) {
  const long live = size - (long)i;
#else
INLINE T FN(${name})(index_t i, bool aligned LUA_PARAMETERS ${parameters}) {
  const long live = LANES;
#endif
  LUA_SCOPE(scope);
  ELEMENT results[LANES];
  ${unpacking}
#if !CPU_SHAPED
  UNROLL
#endif
  for (int lane = 0; lane < LANES; lane++) {
    LUA_VALUE in[] = {${values} LUA(nil)()}, out[LUA_MOST_RESULTS];
    out[${result}] = LUA(nil)();
    if (lane < live) LUA_OWN(run)(&scope, in, out);
    results[lane] = ${take}(out[${result}]);
  }
  return FN(pack)(results);
}
