// Reads and writes the lanes from element i of a view. `access` and `rank` are constants, so each
// use compiles to the one path that it needs.

// The first `count` lanes of `a`, then those of `b`.
INLINE T FN(first_lanes)(index_t count, T a, T b) {
  uchar wanted[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) wanted[lane] = lane;
#if LANES == 1
  return count ? a : b;
#else
  BOOLS numbers = VECTOR(vload)(0, wanted);
  return FN(where)(TRUTH(numbers < (BOOLS)((uchar)min(count, (index_t)LANES))), a, b);
#endif
}

// Asks for the lines of one vector, on a CPU.
INLINE void FN(prefetch)(global const ONE_BY_ONE ELEMENT *at) {
  UNROLL for (uint byte = 0; LANES == 16 && byte < LANES * sizeof(ELEMENT); byte += 64)
      PREFETCH((size_t)at + byte);
}

INLINE T FN(read_plain)(global const ELEMENT *buffer, index_t offset, int access, index_t i) {
  if (access & ACCESS_REPEATS) return FN(splat)(buffer[offset]);
  FN(prefetch)(buffer + offset + i + 1024 / sizeof(ELEMENT));
  return FN(read)(buffer + offset + i, access & ACCESS_ALIGNED);
}

INLINE T FN(gather)(global const ELEMENT *buffer, const index_t *places) {
  ELEMENT elements[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) elements[lane] =
      ((global const ONE_BY_ONE ELEMENT *)buffer)[places[lane]];
  return FN(pack)(elements);
}

INLINE T FN(read_strided)(global const ELEMENT *buffer, index_t offset, int access, index_t i,
                          const axis_t *axes, int rank) {
  index_t places[LANES], column, at = locate(offset, i, axes, rank, &column);
  axis_t last = axes[rank - 1];
  if (access & ACCESS_CYCLES) at = offset + column;
  if (access & ACCESS_ONE_ROW || column + LANES <= axis_length(last)) {
    if (access & (ACCESS_NEIGHBOURS | ACCESS_REPEATS)) return FN(read_plain)(buffer, at, access, 0);
    ELEMENT elements[LANES];
    global const ONE_BY_ONE ELEMENT *first = buffer + at;
    // Going down a tile of a transposed array, this asks for every line of the next tile.
    FN(prefetch)(first + (64 + at % LANES) * axis_signed_stride(last));
    UNROLL for (int lane = 0; lane < LANES; lane++) elements[lane] =
        first[lane * axis_signed_stride(last)];
    return FN(pack)(elements);
  }
  for (index_t lane = 0; lane < LANES; lane++)
    places[lane] = locate(offset, i + lane, axes, rank, &column);
  return FN(gather)(buffer, places);
}

INLINE void FN(write_plain)(global ELEMENT *buffer, index_t offset, int access, index_t i, T lanes,
                            index_t count) {
#if POCL && KIND == KIND_BOOLEAN && LANES > 1
  // False lanes are a masked load of ones, which takes 100 ns until the constants' page is read.
  (void)*(constant volatile uchar *)&a_constant;
#endif
  if (count >= LANES) {
    FN(prefetch)(buffer + offset + i + 64);
    // Unlike a map's, an algorithm's stores come in bursts, and one that misses holds up the rest.
    if (!(access & ACCESS_ALIGNED)) FN(prefetch)(buffer + offset + i + 2048 / sizeof(ELEMENT));
    FN(write)(buffer + offset + i, access & ACCESS_ALIGNED, lanes);
    return;
  }
  ELEMENT elements[LANES];
  FN(unpack)(lanes, elements);
  // A GPU keeps the elements in registers only if every index is a constant.
  for (index_t lane = 0; lane < (CPU_SHAPED ? count : LANES); lane++)
    if (lane < count) buffer[offset + i + lane] = elements[lane];
}

INLINE void FN(write_strided)(global ELEMENT *buffer, index_t offset, int access, index_t i,
                              const axis_t *axes, int rank, T lanes, index_t count) {
  index_t column, at = locate(offset, i, axes, rank, &column);
  axis_t last = axes[rank - 1];
  bool one_row = access & ACCESS_ONE_ROW || column + LANES <= axis_length(last);
  if (one_row && access & ACCESS_NEIGHBOURS) {
    FN(write_plain)(buffer, at, access, 0, lanes, count);
    return;
  }
  ELEMENT elements[LANES];
  FN(unpack)(lanes, elements);
  if (CPU_SHAPED && count >= LANES) {
    index_t places[LANES];
    global ONE_BY_ONE ELEMENT *to = buffer;
    if (one_row) {
      UNROLL for (int lane = 0; lane < LANES; lane++)(to + at)[lane * axis_signed_stride(last)] =
          elements[lane];
      return;
    }
    for (index_t lane = 0; lane < LANES; lane++)
      places[lane] = locate(offset, i + lane, axes, rank, &column);
    UNROLL for (int lane = 0; lane < LANES; lane++) to[places[lane]] = elements[lane];
    return;
  }
  for (index_t lane = 0; lane < (CPU_SHAPED ? count : LANES); lane++)
    if (lane < count)
      buffer[one_row ? at + lane * axis_stride(last)
                     : locate(offset, i + lane, axes, rank, &column)] = elements[lane];
}
