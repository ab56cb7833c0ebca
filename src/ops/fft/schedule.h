// How a length is cut into passes over memory, and a pass into stages of butterflies.
#ifndef CA_OPS_FFT_SCHEDULE_H
#define CA_OPS_FFT_SCHEDULE_H

#include "array/dtype.h"

enum {
  CA_FFT_LANES = 16,
  CA_FFT_MOST_STAGES = 16,
  CA_FFT_MOST_PASSES = 40,
  CA_FFT_MOST_TEAM_POINTS = 16384,
};

// What a transform is planned for. A node keeps this, as the profile may change before it runs.
typedef struct ca_fft_chip {
  int cpu_shaped, group, point_bytes;
  int large_group; // with large_bytes, a GPU's group that has a compute unit to itself; or 0
  int64_t local_bytes, large_bytes;
} ca_fft_chip;

// What a pass does besides its stages.
typedef struct ca_fft_use {
  bool columns, halved;
  bool rader;         // it goes there and back, and trades most of the time
  bool shares_points; // all of them lie in local memory at once
} ca_fft_use;

ca_fft_chip ca_fft_chip_of(ca_device *device, ca_dtype complex_dtype, int64_t length);
// The most points of a transform that stays on chip.
int ca_fft_capacity(const ca_fft_chip *chip, ca_fft_use use);
// The largest prime that has a butterfly.
int ca_fft_most_prime(const ca_fft_chip *chip);
bool ca_fft_has_butterflies(const ca_fft_chip *chip, int64_t length);
bool ca_fft_prefers_bluestein(const ca_fft_chip *chip, int64_t length);
bool ca_fft_is_prime(int64_t number);
// Whether a length is a prime that a GPU can do on chip by Rader's algorithm.
bool ca_fft_suits_rader(const ca_fft_chip *chip, int64_t length, bool columns);
// A length from `least` up that transforms quickly.
int64_t ca_fft_fast_length(int64_t least);

// Whether a CPU folds each row into its lanes, rather than give each lane a row.
bool ca_fft_folds_rows(const ca_fft_chip *chip, int64_t length, ca_fft_use use);
// The most points in each lane of a folded row.
int ca_fft_most_fold_height(const ca_fft_chip *chip);
// Whether one pass is best for `count` transforms.
bool ca_fft_takes_one_pass(const ca_fft_chip *chip, int64_t length, int64_t count, ca_fft_use use);
// Cuts a length that has butterflies into at least two passes, and returns how many.
int ca_fft_split(const ca_fft_chip *chip, int64_t length, int lengths[CA_FFT_MOST_PASSES]);

// The radices in order, then zeros.
typedef struct ca_fft_stages {
  uint8_t radices[CA_FFT_MOST_STAGES];
} ca_fft_stages;

int ca_fft_stage_count(const ca_fft_stages *stages);
ca_fft_stages ca_fft_reversed(const ca_fft_stages *stages);
// A stage's twiddles, and then the roots of its radix. `span` is the product of earlier radices.
static inline int ca_fft_stage_entries(int radix, int span) { return (radix - 1) * span + radix; }

// Local memory has `gap` unused cells after every `period`, while points are traded.
typedef struct ca_fft_skew {
  int period, gap;
} ca_fft_skew;

// For the trade before a stage other than the first.
ca_fft_skew ca_fft_skew_for(const ca_fft_stages *stages, int stage, int banks);

typedef struct ca_fft_schedule {
  ca_fft_stages stages;
  // These are for GPUs.
  int team, slots;   // work-items for each transform, and transforms in a group
  int points, pitch; // in each work-item's registers, and in each team's local memory
  int banks;         // how many cells of local memory a team can reach at once, or 1 for no gaps
  bool by_parts;     // local memory holds the real parts, and then the imaginary ones
  bool staged;       // rows are loaded and stored by the whole group, through local memory
  bool folded;       // for CPUs: the stages are those of one lane's share of a row
} ca_fft_schedule;

ca_fft_schedule ca_fft_schedule_for(const ca_fft_chip *chip, int length, ca_fft_use use);

#endif
