#include "ops/fft/schedule.h"

#include "device/large_local.h"
#include "ops/fft/teams.h"

#include <math.h>

enum {
  MOST_CPU_PRIME = 127,       // beyond it, Bluestein's algorithm does less work
  MOST_GPU_PRIME_BYTES = 512, // of a butterfly, which must fit in registers
  MOST_ROOMY_PRIME = 47,
  MOST_CROWDED_LENGTH = 512,
  MOST_CPU_BYTES = 2 << 20,
  LEAST_SPLIT_CPU_LENGTH = 2048, // below this, a second launch costs more than idle lanes
  LARGE_GROUP_FACTOR = 4,
  MOST_RADER_FACTOR = 31, // larger butterflies make it slower than Bluestein's algorithm
};

static const ca_fft_use COLUMNS = {.columns = true, .shares_points = true};

// Only a length that may need a large group has the device try one.
ca_fft_chip ca_fft_chip_of(ca_device *device, ca_dtype complex_dtype, int64_t length) {
  const ca_profile *profile = &device->profile;
  ca_fft_chip chip = {(int)profile->cpu_shaped, (int)profile->group, ca_dtype_size(complex_dtype),
                      .local_bytes = profile->local_bytes};
  if (chip.cpu_shaped || profile->large_local_bytes <= chip.local_bytes ||
      length <= ca_fft_capacity(&chip, COLUMNS))
    return chip;
  chip.large_group = (int)ca_min(LARGE_GROUP_FACTOR * profile->group, device->largest_group);
  chip.large_bytes = ca_large_local_bytes(device);
  return chip;
}

int ca_fft_capacity(const ca_fft_chip *chip, ca_fft_use use) {
  if (!chip->cpu_shaped) return ca_fft_team_capacity(chip, use);
  // Two halves with a spare tile each, and the totals of a sum.
  int64_t points = ca_min(chip->local_bytes, MOST_CPU_BYTES) / chip->point_bytes / CA_FFT_LANES;
  return (int)((points - 2 * CA_FFT_LANES - 4) * 32 / 65);
}

static int usual_capacity(const ca_fft_chip *chip) {
  ca_fft_chip usual = *chip;
  usual.large_bytes = 0;
  return ca_fft_capacity(&usual, COLUMNS);
}

int ca_fft_most_prime(const ca_fft_chip *chip) {
  int most = chip->cpu_shaped ? MOST_CPU_PRIME : MOST_GPU_PRIME_BYTES / chip->point_bytes;
  return (int)ca_min(most, usual_capacity(chip));
}

static bool is_smooth(int64_t length, int64_t most_prime) {
  length >>= __builtin_ctzll(length);
  for (int factor = 3; factor <= most_prime && length > 1; factor += 2)
    while (length % factor == 0) length /= factor;
  return length == 1;
}

bool ca_fft_has_butterflies(const ca_fft_chip *chip, int64_t length) {
  return is_smooth(length, ca_fft_most_prime(chip));
}

// A large prime's butterfly nearly fills a work-item's registers. Short lengths then spill, unless
// they have a factor of 4.
bool ca_fft_prefers_bluestein(const ca_fft_chip *chip, int64_t length) {
  return !chip->cpu_shaped && chip->point_bytes == 8 && length % 4 != 0 &&
         length <= MOST_CROWDED_LENGTH && !is_smooth(length, MOST_ROOMY_PRIME);
}

bool ca_fft_is_prime(int64_t number) {
  for (int64_t factor = 2; factor * factor <= number; factor++)
    if (number % factor == 0) return false;
  return true;
}

bool ca_fft_suits_rader(const ca_fft_chip *chip, int64_t length, bool columns) {
  ca_fft_use use = {.columns = columns, .shares_points = true};
  int64_t most = ca_min(ca_fft_capacity(chip, use), CA_FFT_MOST_TEAM_POINTS);
  return !chip->cpu_shaped && length <= most && length > MOST_RADER_FACTOR &&
         ca_fft_is_prime(length) &&
         is_smooth(length - 1, ca_min(MOST_RADER_FACTOR, ca_fft_most_prime(chip)));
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

// The totals of a sum take a quarter as much as the two halves.
int ca_fft_most_fold_height(const ca_fft_chip *chip) {
  return ca_fft_capacity(chip, (ca_fft_use){0}) * 4 / 5;
}

bool ca_fft_folds_rows(const ca_fft_chip *chip, int64_t length, ca_fft_use use) {
  return chip->cpu_shaped && !use.columns && length % CA_FFT_LANES == 0 &&
         length / CA_FFT_LANES >= CA_FFT_LANES &&
         length / CA_FFT_LANES <= ca_fft_most_fold_height(chip);
}

bool ca_fft_takes_one_pass(const ca_fft_chip *chip, int64_t length, int64_t count, ca_fft_use use) {
  if (ca_fft_folds_rows(chip, length, use)) return true;
  bool idle_lanes = chip->cpu_shaped && count <= CA_FFT_LANES / 4;
  return length <= ca_fft_capacity(chip, use) && !(idle_lanes && length > LEAST_SPLIT_CPU_LENGTH);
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

// A pass by large groups takes half as long again, so they serve only to make two passes of three.
int ca_fft_split(const ca_fft_chip *chip, int64_t length, int lengths[CA_FFT_MOST_PASSES]) {
  if (split_evenly(length, 2, ca_fft_capacity(chip, COLUMNS), lengths)) return 2;
  int count = 3;
  while (!split_evenly(length, count, usual_capacity(chip), lengths)) count++;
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

// Neighbouring work-items write runs of `step` cells, `span` apart, and read cells side by side.
ca_fft_skew ca_fft_skew_for(const ca_fft_stages *stages, int stage, int banks) {
  int step = 1, reach = 1;
  for (int s = 0; s < ca_fft_stage_count(stages); s++) {
    if (s < stage - 1) step *= stages->radices[s];
    if (s != stage) reach *= stages->radices[s];
  }
  int span = step * stages->radices[stage - 1];
  if (step > 1) return (ca_fft_skew){span, (step - span) & (banks - 1)};
  // A gap that falls between whole rows of banks costs the reads nothing. Any other doubles them.
  int clashes = (int)ca_min(span & -span, banks), period = span * (banks / clashes);
  if (clashes > 1 && reach % period == 0) return (ca_fft_skew){period, 1};
  return (ca_fft_skew){span, clashes > (reach == span ? 1 : 2)};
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

ca_fft_schedule ca_fft_schedule_for(const ca_fft_chip *chip, int length, ca_fft_use use) {
  if (ca_fft_folds_rows(chip, length, use))
    return (ca_fft_schedule){.stages = cpu_stages(length / CA_FFT_LANES), .folded = true};
  if (chip->cpu_shaped) return (ca_fft_schedule){.stages = cpu_stages(length)};
  return ca_fft_team_schedule(chip, length, use);
}
