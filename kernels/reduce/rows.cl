// Folds pieces of rows. A team of 2^team_bits work-items shares each piece.
#include "reduce/common.cl"

#define FLAGS uchar
#define VALUE(name) one_##name
#define PLACE(name) one_place_##name
#define TOTAL(name) total_##name
#include "reduce/total.cl"

INLINE totals_t fold_span(index_t row_start, index_t at, index_t end, index_t step,
                          one_element_t identity, HOLES) {
  const totals_t nothing = totals_start(identity);
  totals_t totals = nothing;
  while (at < end) {
    totals_t run = nothing, next;
    START_PLACES(run,
                 place_fn(first_lanes)(end - at, place_fn(position)(at + 1, false), nothing.place));
    const index_t run_end = min(end, at + RUN * step);
#if ${unrolls}
    if (end - at >= RUN * step) UNROLL for (int turn = 0; turn < RUN; turn++, at += step) {
        LOAD_TOTALS(next, row_start + at, place_fn(position)(at + 1, false));
        run = EXTEND(run, next);
      }
#endif
    NO_UNROLL for (; at < run_end; at += step) {
      LOAD_TOTALS(next, row_start + at, place_fn(position)(at + 1, false));
      if (end - at < LANES) {
        next.value = load_fn(first_lanes)(end - at, next.value, nothing.value);
#if POSITIONS
        next.place = place_fn(first_lanes)(end - at, next.place, nothing.place);
#endif
      }
      run = EXTEND(run, next);
    }
    totals = totals_merge(totals, run);
  }
  return totals;
}

INLINE total_t fold_lanes(totals_t totals) {
  total_t lanes[LANES];
  one_element_t values[LANES];
  load_fn(unpack)(totals.value, values);
  UNROLL for (int lane = 0; lane < LANES; lane++) lanes[lane].value = one_fn(splat)(values[lane]);
#if POSITIONS
  place_element_t places[LANES];
  place_fn(unpack)(totals.place, places);
  UNROLL for (int lane = 0; lane < LANES; lane++) lanes[lane].place = places[lane];
#endif
  UNROLL for (int lane = LANES - 1; lane > 0; lane--) {
    int partner = lane - (1 << (31 - __builtin_clz(lane)));
    lanes[partner] = total_merge(lanes[partner], lanes[lane]);
  }
  return lanes[0];
}

KERNEL reduce_rows(index_t pieces, index_t rounds, axis_t chunks, index_t length, index_t span,
                   one_element_t identity, uint team_bits, HOLES) {
#if GROUP == 1
  const uint member = 0, team = 1;
  index_t piece = GROUP_ID * rounds;
  for (index_t last = min(piece + rounds, pieces); piece < last; piece++) {
#else
  local total_t shared[GROUP];
  const uint team = 1 << team_bits, member = LOCAL_ID & (team - 1);
  index_t piece = GROUP_ID * (GROUP >> team_bits) + (LOCAL_ID >> team_bits);
  {
#endif
    index_t row = piece, first = axis_peel(&row, chunks) * span;
    index_t end = piece < pieces ? min(first + span, length) : 0;
    total_t total = fold_lanes(
        fold_span(row * length, first + member * LANES, end, team * LANES, identity, PASS_HOLES));
#if GROUP > 1
    for (uint half_team = team / 2; half_team > 0; half_team /= 2) {
      if (member >= half_team && member < 2 * half_team) shared[LOCAL_ID] = total;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (member < half_team) total = total_merge(total, shared[LOCAL_ID + half_team]);
    }
#endif
    if (member == 0 && piece < pieces) STORE_TOTALS(piece, total, 1);
  }
}
