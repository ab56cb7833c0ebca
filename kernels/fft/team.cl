// What the passes for GPUs share: the shape of a team, and how it loads and stores elements.
#include "fft/pass.cl"

#define LENGTH ${length}
#define TEAM ${team}
#define SLOTS (GROUP / TEAM)
#define POINTS ${points}
#define PITCH ${pitch}
#define BY_PARTS ${by_parts}
#define STAGED ${staged}
#define FIRST_RADIX ${first_radix}
#define LAST_RADIX ${last_radix}
#define FINAL_RADIX (FILTERS ? FIRST_RADIX : LAST_RADIX)
// How many leading points of every first butterfly are loaded, and of every final one are stored.
#define SURE_LOADS ${sure_loads}
#define SURE_STORES ${sure_stores}
#define PADS (SURE_LOADS < FIRST_RADIX)
#define CROPS (SURE_STORES < FINAL_RADIX)

#include "fft/stages.cl"

// A tested access waits for memory alone in its branch, so only the doubtful ones are tested.
INLINE line_t assured(line_t line, bool sure) {
  line.sure = sure;
  return line;
}

INLINE bool exists(line_t line, uint j) { return line.sure || j * line.step < line.room; }

INLINE load_t load_element(line_t line, uint j, HOLES) {
  if (PADS && !exists(line, j)) return load_fn(splat)((load_element_t)(0));
  return load(line.start + j * line.step);
}

INLINE point_t load_point(line_t line, uint j, real_t sign, global const pair_t *half_roots,
                          HOLES) {
#if FROM_HALF_SPECTRUM
  point_t low = load_element(line, j, PASS_HOLES);
  point_t high = load_element(line, LENGTH - j, PASS_HOLES);
  tangle(&low, &high, spread(half_roots[j]), j == 0);
  return low;
#elif HALVED && load_LANES == 2
  load_t samples = load_element(line, 2 * j, PASS_HOLES);
  return POINT(samples.x, samples.y);
#elif LOADS_PAIRS
  load_t samples = load_element(line, j, PASS_HOLES);
  return POINT(samples.x, samples.y);
#elif HALVED
  return POINT(load_element(line, 2 * j, PASS_HOLES), load_element(line, 2 * j + 1, PASS_HOLES));
#else
  point_t point = load_element(line, j, PASS_HOLES);
  return POINT(point.re, point.im * sign);
#endif
}

#define STORE_ELEMENT(j, value)                                                                    \
  if (!CROPS || exists(line, j)) store(line.start + (j)*line.step, value, store_LANES)
