// Rader's algorithm for the prime LENGTH + 1. In the order of their logarithms, all points but the
// first make a cyclic convolution. Its way back is a forward transform too, which leaves the
// results in that same order.
#include "fft/team.cl"

KERNEL fft_rader(PASS_PARAMETERS, global const pair_t *restrict spectrum,
                 global const ushort *restrict logarithms, HOLES) {
  local pair_t shared[SLOTS * PITCH];
  const seat_t next_seat = take_seat(shared, STORES_COLUMNS);
  seat_t seat = next_seat;
  index_t end, first = find_piece(pieces, run, &end), transform = min(first + seat.slot, end - 1);

  // Load in the order of memory, and permute through local memory.
  point_t v[POINTS];
  line_t line = line_of(transform, load_side, load_limit, LOADS_COLUMNS);
  const point_t origin = load_point(line, 0, load_sign, 0, PASS_HOLES);
  EACH_POINT(FIRST_RADIX)
  HELD(FIRST_RADIX) = load_point(line, PLACE(FIRST_RADIX) + 1, load_sign, 0, PASS_HOLES);
  EACH_POINT(FIRST_RADIX) seat.shared[logarithms[PLACE(FIRST_RADIX)]] = as_pair(HELD(FIRST_RADIX));
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_POINT(FIRST_RADIX) HELD(FIRST_RADIX) = spread(seat.shared[PLACE(FIRST_RADIX)]);

  // Convolve. What is added to bin 0 reaches every result.
  ${stages}
  const point_t total = plus(origin, v[0]);
  EACH_POINT(LAST_RADIX)
  HELD(LAST_RADIX) = times(HELD(LAST_RADIX), spread(spectrum[PLACE(LAST_RADIX)]));
  if (seat.member == 0) v[0] = plus(v[0], origin);
  ${stages_back}

  // Permute back, and store.
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_POINT(FIRST_RADIX) seat.shared[PLACE(FIRST_RADIX)] = as_pair(HELD(FIRST_RADIX));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (first + seat.slot >= end) return;
  line = line_of(transform, store_side, store_limit, STORES_COLUMNS);
  if (seat.member == 0) STORE_ELEMENT(0, scaled(total, gain));
  EACH_POINT(FIRST_RADIX) {
    point_t point = spread(seat.shared[logarithms[PLACE(FIRST_RADIX)]]);
    STORE_ELEMENT(PLACE(FIRST_RADIX) + 1, scaled(point, gain));
  }
}
