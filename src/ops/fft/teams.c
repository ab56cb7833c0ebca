#include "ops/fft/teams.h"

#include <math.h>

enum {
  MOST_COMPOSITE_RADIX = 32,
  MOST_HELD_BYTES = 256, // in the registers of a work-item, unless a prime needs more
  EASY_HELD_BYTES = 128, // more leave room for fewer work-items
  SECTOR_BYTES = 32,
  LINE_BYTES = 128, // also the width of local memory's banks
  WANTED_GROUP = 64,
  WARP = 32,
  LARGE_HELD_BYTES = 128 << 10, // half of a compute unit's registers
};

// Columns go side by side, so that a group uses all of each sector that it touches.
static int least_slots(const ca_fft_chip *chip, bool columns) {
  return columns ? (int)ca_min(SECTOR_BYTES / chip->point_bytes, chip->group) : 1;
}

// A driver may keep a little of the local memory for itself.
static int shared_points(const ca_fft_chip *chip) {
  return (int)((chip->local_bytes - 64) / chip->point_bytes);
}

static int capacity_of(const ca_fft_chip *chip, int slots, bool by_parts) {
  int held = chip->group / slots * (MOST_HELD_BYTES / chip->point_bytes);
  return (int)ca_min((shared_points(chip) / slots - 2) * (by_parts ? 2 : 1), held);
}

static int usual_capacity(const ca_fft_chip *chip, ca_fft_use use) {
  return capacity_of(chip, least_slots(chip, use.columns), !use.shares_points);
}

static ca_fft_chip enlarged(const ca_fft_chip *chip) {
  return (ca_fft_chip){false, chip->large_group, chip->point_bytes,
                       .local_bytes = chip->large_bytes};
}

int ca_fft_team_capacity(const ca_fft_chip *chip, ca_fft_use use) {
  if (!chip->large_bytes) return usual_capacity(chip, use);
  ca_fft_chip large = enlarged(chip);
  int slots = least_slots(chip, use.columns);
  return (int)ca_max(
      usual_capacity(chip, use),
      ca_min(capacity_of(&large, slots, false), LARGE_HELD_BYTES / chip->point_bytes / slots));
}

typedef struct search {
  const ca_fft_chip *chip;
  ca_fft_use use;
  int length, most_team;
  ca_fft_stages stages;
  ca_fft_schedule best;
  double least_cost;
} search;

// Untangling and what is fused after it need registers of their own.
static double crowding_cost(const search *search, int points) {
  double crowding = (double)points * search->chip->point_bytes / EASY_HELD_BYTES;
  if (search->use.halved) crowding *= 2;
  if (crowding <= 1) return 1 + 0.03 * (1 - crowding);
  return 1 + 0.22 * (crowding - 1) * fmax(1, crowding - 1);
}

// A small team would touch its row in pieces of less than a sector or two.
static bool needs_staging(const search *search, int team) {
  int bytes = search->chip->point_bytes, row_bytes = search->length * bytes;
  if (search->use.columns || row_bytes <= SECTOR_BYTES) return false;
  return team * bytes < (row_bytes % SECTOR_BYTES == 0 ? SECTOR_BYTES : 2 * SECTOR_BYTES);
}

// Gaps do not spare the trade after such a first stage all of its bank conflicts.
static int clash_cost(int radix) { return radix % 2 == 0 && radix % 16 != 0 ? radix / 2 : 0; }

// Counts the places in registers that each stage goes through, idle ones too. Loading and storing
// cost about a stage each.
static void try_team(search *search, int count, int team) {
  int points = 0, places = 0;
  for (int s = 0; s < count; s++) {
    int radix = search->stages.radices[s];
    int held = (int)ca_divide_up(search->length / radix, team) * radix;
    points = (int)ca_max(points, held);
    places += held;
  }
  if (search->use.rader)
    places += clash_cost(search->stages.radices[0]) + clash_cost(search->stages.radices[count - 1]);
  bool staged = needs_staging(search, team);
  double cost = (places + (staged ? 4 : 2) * points) * team * crowding_cost(search, points);
  if (cost >= search->least_cost) return;
  search->least_cost = cost;
  search->best = (ca_fft_schedule){search->stages, team, .points = points, .staged = staged};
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
    if (rest % radix != 0 || (radix > MOST_COMPOSITE_RADIX && !ca_fft_is_prime(radix))) continue;
    search->stages.radices[count] = radix;
    try_radices(search, rest / radix, count + 1, radix);
    search->stages.radices[count] = 0;
  }
}

// The most cells that the gaps of any trade take, in either direction.
static int gap_cells(const ca_fft_schedule *schedule, int length) {
  const ca_fft_stages ways[] = {schedule->stages, ca_fft_reversed(&schedule->stages)};
  int most = 0;
  for (const ca_fft_stages *way = ways; way < ways + CA_COUNT(ways); way++)
    for (int stage = 1; stage < ca_fft_stage_count(way); stage++) {
      ca_fft_skew skew = ca_fft_skew_for(way, stage, schedule->banks);
      most = (int)ca_max(most, (int64_t)length / skew.period * skew.gap);
    }
  return most;
}

// Gives a team its share of local memory, with gaps against bank conflicts if they fit.
static void lay_out_team(ca_fft_schedule *schedule, const search *search) {
  int slots = least_slots(search->chip, search->use.columns), length = search->length;
  schedule->by_parts = length > capacity_of(search->chip, slots, false);
  int parts = schedule->by_parts ? 2 : 1;
  schedule->banks = LINE_BYTES / search->chip->point_bytes * parts;
  if (search->use.columns)
    schedule->banks /= (int)ca_min(search->chip->group / search->most_team, schedule->banks);
  if (((length + gap_cells(schedule, length)) / parts + 1) * slots > shared_points(search->chip))
    schedule->banks = 1;
  schedule->pitch = (length + gap_cells(schedule, length)) / parts + 1;
}

static double busy_share(int group) { return group / (double)ca_round_up(group, WARP); }

static int count_slots(const ca_fft_schedule *schedule, const search *search) {
  const ca_fft_chip *chip = search->chip;
  int most = (int)ca_min(chip->group / schedule->team, shared_points(chip) / schedule->pitch);
  int least = search->use.columns ? LINE_BYTES / chip->point_bytes : 1;
  int wanted = schedule->points > 4 ? WANTED_GROUP : 4 * WANTED_GROUP;
  int slots = (int)ca_min(most, ca_max(wanted / schedule->team, least));
  if (search->use.columns) return (int)ca_power_of_two_up(slots + 1) / 2;
  // Teams that share a warp read across each other's gaps.
  if (search->use.rader && schedule->team > WANTED_GROUP && schedule->team % (WARP / 2) != 0)
    return slots;
  // More teams are worth having if they fill the last warp much better.
  for (int more = slots + 1; more <= most; more++)
    if (busy_share(more * schedule->team) > busy_share(slots * schedule->team) + 0.08) slots = more;
  return slots;
}

// Each team starts in the bank after the last one that its neighbour reads at the same time.
static void stagger_teams(ca_fft_schedule *schedule, const search *search) {
  int banks = LINE_BYTES / search->chip->point_bytes;
  int step = search->use.columns ? (int)ca_max(banks / schedule->slots, 1) : schedule->team;
  int pitch =
      step == 1 ? schedule->pitch | 1 : schedule->pitch + ((step - schedule->pitch) & (banks - 1));
  if (schedule->slots > 1 && pitch * schedule->slots <= shared_points(search->chip))
    schedule->pitch = pitch;
}

// A team of whole warps that holds little does as well with half as many, and trades less across
// them.
static void halve_light_team(ca_fft_schedule *schedule, const search *search) {
  if (schedule->team % (2 * WARP) != 0 ||
      2 * schedule->points * search->chip->point_bytes > EASY_HELD_BYTES)
    return;
  schedule->team /= 2;
  schedule->points *= 2;
}

static ca_fft_schedule best_schedule(const ca_fft_chip *chip, int length, ca_fft_use use) {
  int slots = least_slots(chip, use.columns);
  while (use.columns && slots * chip->point_bytes < LINE_BYTES &&
         length <= capacity_of(chip, 2 * slots, false))
    slots *= 2;
  search search = {chip, use, length, (int)ca_max(chip->group / slots, 1), .least_cost = INFINITY};
  if (length == 1)
    search.best = (ca_fft_schedule){.stages = {{1}}, .team = 1, .points = 1};
  else
    try_radices(&search, length, 0, (int)ca_max(ca_fft_most_prime(chip), MOST_COMPOSITE_RADIX));
  if (!use.columns) halve_light_team(&search.best, &search);
  lay_out_team(&search.best, &search);
  search.best.slots = count_slots(&search.best, &search);
  stagger_teams(&search.best, &search);
  return search.best;
}

ca_fft_schedule ca_fft_team_schedule(const ca_fft_chip *chip, int length, ca_fft_use use) {
  if (length <= usual_capacity(chip, use)) return best_schedule(chip, length, use);
  ca_fft_chip large = enlarged(chip);
  // A row that nearly fills the chip saves a stage with fewer work-items, which have more
  // registers.
  ca_fft_chip leaner = large;
  leaner.group /= 2;
  bool nearly_full = !use.columns && length > ca_fft_team_capacity(chip, use) * 3 / 4;
  if (nearly_full && length <= capacity_of(&leaner, 1, false)) large = leaner;
  return best_schedule(&large, length, use);
}
