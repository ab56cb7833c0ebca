#include "ops/fft/schedule.h"

#include <math.h>

enum {
  MOST_CPU_PRIME = 127, // beyond these, Bluestein's algorithm does less work
  MOST_GPU_PRIME = 31,
  MOST_CPU_BYTES = 2 << 20,
  LEAST_SPLIT_CPU_LENGTH = 2048, // below this, a second launch costs more than idle lanes
  MOST_GPU_POINTS = 32,          // in the registers of a work-item
  SECTOR_BYTES = 32,
  LINE_BYTES = 128,
  WANTED_GROUP = 128,
};

static const double CROWDING_COST = 0.2;

ca_fft_chip ca_fft_chip_of(const ca_device *device, ca_dtype complex_dtype) {
  const ca_profile *profile = &device->profile;
  return (ca_fft_chip){profile->cpu_shaped, (int)profile->group, ca_dtype_size(complex_dtype),
                       profile->local_bytes};
}

// Columns go side by side, so that a group uses all of each sector that it touches.
static int least_slots(const ca_fft_chip *chip, bool columns) {
  return columns ? (int)ca_min(SECTOR_BYTES / chip->point_bytes, chip->group) : 1;
}

// A driver may keep a little of the local memory for itself.
static int shared_points(const ca_fft_chip *chip) {
  return (int)((chip->local_bytes - 64) / chip->point_bytes);
}

int ca_fft_capacity(const ca_fft_chip *chip, bool columns) {
  if (chip->cpu_shaped) {
    // Two halves with a spare tile each, and the totals of a sum.
    int64_t points = ca_min(chip->local_bytes, MOST_CPU_BYTES) / chip->point_bytes / CA_FFT_LANES;
    return (int)((points - 2 * CA_FFT_LANES - 4) * 32 / 65);
  }
  int slots = least_slots(chip, columns);
  return (int)ca_min(shared_points(chip) / slots - 2, chip->group / slots * MOST_GPU_POINTS);
}

int ca_fft_most_prime(const ca_fft_chip *chip) {
  return (int)ca_min(chip->cpu_shaped ? MOST_CPU_PRIME : MOST_GPU_PRIME,
                     ca_fft_capacity(chip, true));
}

bool ca_fft_has_butterflies(const ca_fft_chip *chip, int64_t length) {
  length >>= __builtin_ctzll(length);
  for (int factor = 3, most = ca_fft_most_prime(chip); factor <= most && length > 1; factor += 2)
    while (length % factor == 0) length /= factor;
  return length == 1;
}

// Odd factors cost a little more than twos, so each must save some length.
int64_t ca_fft_fast_length(int64_t least) {
  static const struct {
    int odd;
    double cost;
  } choices[] = {{1, 1}, {3, 1.08}, {5, 1.08}, {9, 1.12}, {15, 1.14}, {25, 1.14}};
  int64_t best = 0;
  double least_cost = INFINITY;
  for (int c = 0; c < CA_COUNT(choices); c++) {
    int64_t length = choices[c].odd * ca_power_of_two_up(ca_divide_up(least, choices[c].odd));
    if ((double)length * choices[c].cost >= least_cost) continue;
    least_cost = (double)length * choices[c].cost;
    best = length;
  }
  return best;
}

bool ca_fft_takes_one_pass(const ca_fft_chip *chip, int64_t length, int64_t count, bool columns) {
  bool idle_lanes = chip->cpu_shaped && count <= CA_FFT_LANES / 4;
  return length <= ca_fft_capacity(chip, columns) &&
         !(idle_lanes && length > LEAST_SPLIT_CPU_LENGTH);
}

// Finds `count` factors up to `most`, as equal as they can be, and the largest first.
static bool split_evenly(int64_t length, int count, int most, int *lengths) {
  if (count == 1) return (*lengths = (int)ca_min(length, most)) == length;
  for (int64_t factor = (int64_t)pow((double)length, 1.0 / count); factor <= most; factor++)
    if (length % factor == 0 &&
        split_evenly(length / factor, count - 1, (int)factor, lengths + 1)) {
      *lengths = (int)factor;
      return true;
    }
  return false;
}

int ca_fft_split(const ca_fft_chip *chip, int64_t length, int lengths[CA_FFT_MOST_PASSES]) {
  int count = 2;
  while (!split_evenly(length, count, ca_fft_capacity(chip, true), lengths)) count++;
  return count;
}

int ca_fft_stage_count(const ca_fft_stages *stages) {
  int count = 0;
  while (count < CA_FFT_MOST_STAGES && stages->radices[count]) count++;
  return count;
}

ca_fft_stages ca_fft_reversed(const ca_fft_stages *stages) {
  ca_fft_stages reversed = {{0}};
  for (int s = 0, count = ca_fft_stage_count(stages); s < count; s++)
    reversed.radices[s] = stages->radices[count - 1 - s];
  return reversed;
}

// Eights while they leave no lone two, then fours, then primes.
static ca_fft_stages cpu_stages(int length) {
  ca_fft_stages stages = {{1}};
  for (int count = 0; length > 1; length /= stages.radices[count++]) {
    int twos = __builtin_ctz(length), radix = twos == 4 ? 4 : 1 << ca_min(twos, 3);
    if (twos == 0)
      for (radix = 3; length % radix != 0;) radix += 2;
    stages.radices[count] = radix;
  }
  return stages;
}

typedef struct search {
  const ca_fft_chip *chip;
  int length, most_team;
  bool columns;
  ca_fft_stages stages;
  ca_fft_schedule best;
  double least_cost;
} search;

// Counts the places in registers that each stage goes through, idle ones too. Many registers leave
// room for few work-items, and a small team reads a row in pieces smaller than a sector.
static void try_team(search *search, int count, int team) {
  int points = 0, bytes = search->chip->point_bytes;
  double cost = 0;
  for (int s = 0; s < count; s++) {
    int radix = search->stages.radices[s];
    int held = (int)ca_divide_up(search->length / radix, team) * radix;
    points = (int)ca_max(points, held);
    cost += held * team;
  }
  cost += 2.0 * points * team;
  double crowding = points * bytes / 128.0;
  cost *= 1 + CROWDING_COST * (crowding > 1 ? (crowding - 1) * (crowding - 1) : (1 - crowding) / 4);
  if (!search->columns && team * bytes < 2 * SECTOR_BYTES)
    cost *= team * bytes < SECTOR_BYTES ? 2.5 - 0.25 * team : 1.2;
  if (cost >= search->least_cost) return;
  search->least_cost = cost;
  search->best = (ca_fft_schedule){.stages = search->stages, .team = team, .points = points};
}

static void try_stages(search *search, int count) {
  for (int s = 0; s < count; s++) {
    int butterflies = search->length / search->stages.radices[s];
    int rounds = (int)ca_divide_up(butterflies, search->most_team);
    try_team(search, count, (int)ca_divide_up(butterflies, rounds));
    try_team(search, count, (int)ca_divide_up(butterflies, rounds + 1));
  }
}

// Tries every falling list of radices, but none that is two stages longer than the best.
static void try_radices(search *search, int rest, int count, int most_radix) {
  if (rest == 1) try_stages(search, count);
  if (rest == 1 || (search->best.team && count > ca_fft_stage_count(&search->best.stages))) return;
  for (int radix = (int)ca_min(rest, most_radix); radix > 1; radix--) {
    if (rest % radix != 0) continue;
    search->stages.radices[count] = radix;
    try_radices(search, rest / radix, count + 1, radix);
    search->stages.radices[count] = 0;
  }
}

static int skew_of(int length, int radix) {
  return radix % 2 == 0 && radix > 2 ? length / radix : 0;
}

// Fills a group with teams, and gives each its share of local memory.
static void seat_teams(ca_fft_schedule *schedule, const ca_fft_chip *chip, int length,
                       bool columns) {
  const uint8_t *radices = schedule->stages.radices;
  int last = radices[ca_fft_stage_count(&schedule->stages) - 1];
  int skew = (int)ca_max(skew_of(length, radices[0]), skew_of(length, last));
  schedule->skewed = (length + skew + 2) * least_slots(chip, columns) <= shared_points(chip);
  schedule->pitch = length + (int)ca_max(schedule->skewed ? skew : 0, 1);
  if (columns || schedule->team == 1) schedule->pitch |= 1;
  int most = (int)ca_min(chip->group / schedule->team, shared_points(chip) / schedule->pitch);
  int wanted =
      (int)ca_max(WANTED_GROUP / schedule->team, columns ? LINE_BYTES / chip->point_bytes : 1);
  schedule->slots = (int)ca_min(most, wanted);
  if (columns) schedule->slots = (int)ca_power_of_two_up(schedule->slots + 1) / 2;
  // One more team is worth having if it fills the last warp better.
  for (int slots = schedule->slots + 1; !columns && slots <= ca_min(most, 2 * wanted); slots++)
    if ((-slots * schedule->team & 31) * schedule->slots <
        (-schedule->slots * schedule->team & 31) * slots)
      schedule->slots = slots;
}

ca_fft_schedule ca_fft_schedule_for(const ca_fft_chip *chip, int length, bool columns) {
  if (chip->cpu_shaped) return (ca_fft_schedule){.stages = cpu_stages(length)};
  int slots = least_slots(chip, columns);
  while (columns && 2 * slots * chip->point_bytes <= LINE_BYTES &&
         2 * slots * length <= ca_min(shared_points(chip), chip->group * MOST_GPU_POINTS))
    slots *= 2;
  search search = {chip, length, (int)ca_max(chip->group / slots, 1), columns,
                   .least_cost = INFINITY};
  if (length == 1)
    search.best = (ca_fft_schedule){.stages = {{1}}, .team = 1, .points = 1};
  else
    try_radices(&search, length, 0, MOST_GPU_POINTS);
  seat_teams(&search.best, chip, length, columns);
  return search.best;
}
