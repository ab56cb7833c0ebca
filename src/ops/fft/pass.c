#include "ops/fft/pass.h"

#include "device/cache.h"
#include "fuse/hole.h"
#include "ops/fft/ahead.h"
#include "ops/fft/fold_roots.h"
#include "ops/fft/rader.h"
#include "ops/fft/source.h"

#include <stdlib.h>
#include <string.h>

enum {
  CPU_GROUPS_FOR_EACH_UNIT = 16,
  LEAST_CPU_POINTS = 8192,           // fewer are done before another core wakes
  MOST_PACKED_ROWS = 8,              // this many points fill a tile
  MOST_PACKED_POINTS = 120,          // more need gaps between the rows
  SUMMING_GROUPS_FOR_EACH_UNIT = 12, // whole waves, whether 2, 3, 4 or 6 fit at once
  LEAST_GPU_ADDITIONS = 4,           // fewer would store much of what they add up
  NARROW_BYTES = 32,                 // a sector
  MOST_ADDITIONS = 256,              // in a row into one total, which bounds the rounding error
};

typedef struct launch {
  const ca_fft_pass *pass;
  ca_device *device;
  ca_dtype dtype; // of the points
  ca_fft_schedule schedule;
  int64_t run, span;    // transforms in a run, and in each group's piece of one
  const ca_array *sums; // or NULL
  ca_fft_source source;
  ca_kernel kernel;
} launch;

// A GPU's schedule comes from a search, which takes longer than a launch.
static ca_fft_schedule cached_schedule(ca_device *device, const ca_fft_chip *chip, int length,
                                       ca_fft_use use) {
  if (chip->cpu_shaped) return ca_fft_schedule_for(chip, length, use);
  int64_t facts[] = {(intptr_t)ca_fft_schedule_for,
                     chip->group,
                     chip->point_bytes,
                     chip->local_bytes,
                     chip->large_bytes,
                     length,
                     use.columns,
                     use.halved,
                     use.rader,
                     use.shares_points};
  ca_hash key = ca_hash_add((ca_hash){0}, facts, sizeof facts);
  ca_fft_schedule *kept = ca_cache_find(device, key);
  if (kept) return *kept;
  ca_fft_schedule schedule = ca_fft_schedule_for(chip, length, use);
  kept = malloc(sizeof schedule);
  if (kept) {
    *kept = schedule;
    ca_cache_add(device, (ca_cached){key, kept, free, 0});
  }
  return schedule;
}

static void begin_launch(launch *launch, const ca_fft_pass *pass) {
  launch->pass = pass;
  launch->device = ca_array_device(pass->input);
  launch->dtype = ca_dtype_complex(ca_dtype_part(pass->input->dtype));
  ca_fft_use use = {pass->load.inner > 1 || pass->store.inner > 1, pass->halved, pass->rader,
                    pass->halved || pass->rader};
  launch->schedule = cached_schedule(launch->device, &pass->chip, (int)pass->length, use);
  // A filter turns back in the registers where it stands, so its way back has the reverse order.
  // Every inverse has, so that fusing changes no value.
  if (pass->inverse && !pass->chip.cpu_shaped && !pass->rader)
    launch->schedule.stages = ca_fft_reversed(&launch->schedule.stages);
  launch->sums = NULL;
}

// Short rows lie several to a lane, which fills the tiles that are transposed.
static int rows_in_lane(const launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  ca_fft_side whole = {1, pass->length, pass->length};
  if (pass->length % MOST_PACKED_ROWS == 0 || pass->halved || pass->filter || launch->sums ||
      memcmp(&pass->load, &whole, sizeof whole) != 0 ||
      memcmp(&pass->store, &whole, sizeof whole) != 0)
    return 1;
  int64_t room = ca_min(MOST_PACKED_POINTS, ca_fft_capacity(&pass->chip, (ca_fft_use){0}));
  int rows = MOST_PACKED_ROWS;
  while (rows > 1 && rows * pass->length > room) rows /= 2;
  return rows;
}

static int64_t lanes_of_rows(const launch *launch) {
  return launch->schedule.folded ? 1 : CA_FFT_LANES;
}

// How many transforms a CPU does at once.
static int64_t abreast(const launch *launch) {
  return lanes_of_rows(launch) * rows_in_lane(launch);
}

static int64_t cpu_span(const launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  int64_t groups = launch->device->profile.compute_units * CPU_GROUPS_FOR_EACH_UNIT;
  return ca_round_up(ca_max(ca_divide_up(pass->count, groups), LEAST_CPU_POINTS / pass->length),
                     abreast(launch));
}

// The elements that the loaded or the stored array would have along a transform.
static int64_t full_length(const ca_fft_pass *pass, ca_dtype dtype) {
  return ca_dtype_kind(dtype) == CA_REAL ? 2 * pass->length
                                         : pass->length + pass->halved + pass->rader;
}

// How many leading points of every butterfly lie before a side's limit. A point of a half spectrum
// comes from both of its ends.
static int64_t sure_points(const ca_fft_pass *pass, ca_fft_side side, ca_dtype dtype, int radix) {
  int64_t full = full_length(pass, dtype) * side.inner;
  if (side.limit >= full) return radix;
  return pass->halved && ca_dtype_kind(dtype) == CA_COMPLEX ? 0 : side.limit * radix / full;
}

static ca_dtype stored_dtype(const ca_fft_pass *pass) {
  return pass->sink ? pass->sink->source->storage.dtype : pass->output->dtype;
}

static void begin_lanes(launch *launch) {
  const ca_fft_chip *chip = &launch->pass->chip;
  bool folded = launch->schedule.folded;
  ca_kernel_begin(&launch->kernel, launch->device, folded ? "fft/folded.cl" : "fft/lanes.cl", 1);
  ca_kernel_fill_number(&launch->kernel, "capacity",
                        folded ? ca_fft_most_fold_height(chip)
                               : ca_fft_capacity(chip, (ca_fft_use){0}));
  ca_kernel_fill_number(&launch->kernel, "most_prime", ca_fft_most_prime(chip));
  launch->source = (ca_fft_source){.stages = {{3, 4, 5, 8, folded ? CA_FFT_LANES : 0}}};
}

static void begin_teams(launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  const ca_fft_schedule *schedule = &launch->schedule;
  const uint8_t *radices = schedule->stages.radices;
  ca_kernel *kernel = &launch->kernel;
  ca_kernel_begin(kernel, launch->device, pass->rader ? "fft/rader.cl" : "fft/teams.cl",
                  schedule->team * schedule->slots);
  ca_kernel_fill_number(kernel, "length", pass->length);
  ca_kernel_fill_number(kernel, "team", schedule->team);
  ca_kernel_fill_number(kernel, "points", schedule->points);
  ca_kernel_fill_number(kernel, "pitch", schedule->pitch);
  ca_kernel_fill_number(kernel, "by_parts", schedule->by_parts);
  ca_kernel_fill_number(kernel, "staged", schedule->staged && !schedule->by_parts);
  int first = radices[0], last = radices[ca_fft_stage_count(&schedule->stages) - 1];
  ca_kernel_fill_number(kernel, "first_radix", first);
  ca_kernel_fill_number(kernel, "last_radix", last);
  ca_kernel_fill_number(kernel, "sure_loads",
                        sure_points(pass, pass->load, pass->input->dtype, first));
  ca_kernel_fill_number(
      kernel, "sure_stores",
      sure_points(pass, pass->store, stored_dtype(pass), pass->filter ? first : last));
  launch->source = (ca_fft_source){.stages = schedule->stages,
                                   .banks = schedule->banks,
                                   .memory_used = launch->sums || pass->rader || schedule->staged};
  launch->source.doubles = launch->dtype == CA_COMPLEX128;
  ca_kernel_fill_with(kernel, "stages", ca_fft_write_stages, &launch->source,
                      sizeof launch->source);
  ca_kernel_fill_with(kernel, "stages_back", ca_fft_write_stages_back, &launch->source,
                      sizeof launch->source);
}

static void fill_shared(launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  ca_kernel *kernel = &launch->kernel;
  launch->source.doubles = launch->dtype == CA_COMPLEX128;
  ca_kernel_fill_with(kernel, "butterflies", ca_fft_write_butterflies, &launch->source,
                      sizeof launch->source);
  ca_kernel_fill_number(kernel, "halved", pass->halved);
  ca_kernel_fill_number(kernel, "filters", pass->filter != NULL);
  ca_kernel_fill_number(kernel, "sums", launch->sums != NULL);
  ca_kernel_fill_number(kernel, "turns", pass->done > 1);
  ca_kernel_fill_number(kernel, "loads_columns", pass->load.inner > 1);
  // In a strip, neighbouring transforms are neighbours even if they are rows.
  bool stores_columns = pass->store.inner > 1 || (pass->stores_strips && pass->load.inner > 1);
  ca_kernel_fill_number(kernel, "stores_columns", stores_columns);
}

static void add_numbers(ca_kernel *kernel, const ca_fft_pass *pass, int count, double re,
                        double im) {
  int size = pass->chip.point_bytes / 2;
  ca_element element = {.f64 = {re, im}};
  if (size == sizeof(float)) element = (ca_element){.f32 = {(float)re, (float)im}};
  ca_kernel_bytes(kernel, &element, count * size);
}

void ca_fft_add_gain(ca_kernel *kernel, const ca_fft_pass *pass, double scale, bool inverse) {
  if (pass->halved && !inverse) scale /= 2;
  add_numbers(kernel, pass, 2, scale, inverse ? -scale : scale);
}

static void add_layout(launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  ca_kernel *kernel = &launch->kernel;
  ca_kernel_axis(kernel, ca_divide_up(launch->run, launch->span), launch->span);
  ca_kernel_index(kernel, launch->run);
  ca_kernel_axis(kernel, pass->load.inner, pass->load.slab);
  ca_kernel_index(kernel, pass->load.limit);
  ca_kernel_axis(kernel, pass->store.inner, pass->store.slab);
  ca_kernel_index(kernel, pass->store.limit);
  ca_kernel_reach(kernel, pass->count * (pass->length + 1) * 2);
  add_numbers(kernel, pass, 1, pass->inverse ? -1 : 1, 0);
  ca_fft_add_gain(kernel, pass, pass->filter_scale, pass->inverse);
  ca_fft_add_gain(kernel, pass, pass->scale, pass->inverse != (pass->filter != NULL));
}

// Samples go two at a time where no pair is cut by the end of a row.
static int lanes_for(const ca_fft_pass *pass, ca_dtype dtype, ca_fft_side side) {
  if (pass->chip.cpu_shaped) return CA_FFT_LANES;
  bool pairs = (side.inner == 1 || !pass->halved) && side.slab % 2 == 0 && side.limit % 2 == 0;
  return ca_dtype_kind(dtype) == CA_REAL && pairs ? 2 : 1;
}

static ca_status launch_with_holes(launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  int lanes = pass->chip.cpu_shaped ? CA_FFT_LANES : 1, flags = lanes == 1 ? CA_ALIGNED : 0;
  int store_lanes = lanes_for(pass, stored_dtype(pass), pass->store), count = 4;
  const ca_array *output = launch->sums ? launch->sums : pass->output;
  ca_fused_hole holes[5] = {
      ca_type_hole("point", launch->dtype, lanes),
      ca_type_hole("part", ca_dtype_part(launch->dtype), lanes),
      ca_load_hole("load", pass->input, lanes_for(pass, pass->input->dtype, pass->load), flags),
      output ? ca_write_hole("store", output, store_lanes, flags)
             : ca_store_hole("store", pass->sink, store_lanes, flags)};
  if (pass->filter) holes[count++] = ca_through_hole("filter", pass->filter, lanes, flags);
  if (launch->sums) holes[count++] = ca_through_hole("term", pass->sink, lanes, flags);
  int64_t groups = pass->count / launch->run * ca_divide_up(launch->run, launch->span);
  return ca_launch_fused(&launch->kernel, groups, holes, count);
}

// `held` keeps the table until the launch, whatever becomes of the cache. Length 0 wants none.
static ca_status add_table(launch *launch, ca_fft_table table, ca_array *held) {
  if (!table.dtype) table.dtype = launch->dtype;
  if (table.length > 0) CA_TRY(ca_fft_get_table(launch->device, &table, held));
  ca_kernel_buffer(&launch->kernel, held->storage ? ca_array_buffer(held) : NULL);
  return CA_OK;
}

static ca_status launch_rader(launch *launch) {
  CA_SCOPED_ARRAY(spectrum);
  CA_SCOPED_ARRAY(logarithms);
  int64_t prime = launch->pass->length + 1;
  CA_TRY(add_table(launch, (ca_fft_table){ca_fft_make_rader_spectrum, .length = prime}, &spectrum));
  CA_TRY(add_table(launch, (ca_fft_table){ca_fft_make_logarithms, CA_UINT16, .length = prime},
                   &logarithms));
  return launch_with_holes(launch);
}

static ca_status finish_launch(launch *launch) {
  const ca_fft_pass *pass = launch->pass;
  const ca_fft_stages *stages = &launch->schedule.stages;
  bool cpu = pass->chip.cpu_shaped;
  (cpu ? begin_lanes : begin_teams)(launch);
  fill_shared(launch);
  add_layout(launch);
  CA_SCOPED_ARRAY(twiddles);
  CA_SCOPED_ARRAY(half_roots);
  CA_SCOPED_ARRAY(long_roots);
  ca_fft_table table = {ca_fft_make_twiddles, .length = pass->length, .stages = {*stages}};
  if ((pass->filter || pass->rader) && !cpu) table.stages[1] = ca_fft_reversed(stages);
  int64_t real_length = pass->halved ? 2 * pass->length : 0;
  int64_t long_length = pass->done > 1 ? pass->done * pass->length : 0;
  CA_TRY(add_table(launch, table, &twiddles));
  CA_TRY(add_table(launch, (ca_fft_table){ca_fft_make_half_roots, .length = real_length},
                   &half_roots));
  ca_fft_table turns = {ca_fft_make_long_roots, .length = long_length};
  if (launch->schedule.folded)
    turns = (ca_fft_table){ca_fft_make_fold_roots, ca_dtype_part(launch->dtype),
                           .length = pass->length};
  CA_TRY(add_table(launch, turns, &long_roots));
  ca_kernel_uint(&launch->kernel, ca_fft_fine_bits(long_length));
  ca_kernel_axis(&launch->kernel, pass->inner, 0);
  ca_kernel_axis(&launch->kernel, pass->done, 0);
  CA_SCOPED_ARRAY(source);
  if (cpu) {
    ca_fft_add_rows_ahead(&launch->kernel, pass, abreast(launch), &source);
    ca_kernel_uint(&launch->kernel, pass->length);
    ca_kernel_bytes(&launch->kernel, stages, sizeof *stages);
    if (!launch->schedule.folded) ca_kernel_uint(&launch->kernel, rows_in_lane(launch));
  }
  return pass->rader ? launch_rader(launch) : launch_with_holes(launch);
}

int ca_fft_strip_width(const ca_fft_pass *pass) {
  if (pass->chip.cpu_shaped || pass->run != ca_fft_run_pass || pass->halved || pass->rader ||
      pass->filter || pass->load.inner == 1)
    return 0;
  if (pass->load.slab % pass->load.inner != 0 || pass->load.limit % pass->load.inner != 0) return 0;
  launch launch;
  begin_launch(&launch, pass);
  int width = launch.schedule.slots;
  bool is_narrow = width > 1 && width * pass->chip.point_bytes <= NARROW_BYTES;
  return is_narrow && pass->load.inner > width && pass->load.inner % width == 0 ? width : 0;
}

ca_status ca_fft_run_pass(const ca_fft_pass *pass) {
  launch launch;
  begin_launch(&launch, pass);
  // A CPU's lanes must be neighbours on each side that has columns.
  int64_t columns = pass->store.inner > 1 ? pass->store.inner : pass->load.inner;
  launch.run = pass->chip.cpu_shaped && columns > 1 ? columns : pass->count;
  launch.span = pass->chip.cpu_shaped ? cpu_span(&launch) : launch.schedule.slots;
  return finish_launch(&launch);
}

ca_status ca_fft_sum_pass(const ca_fft_pass *pass, int64_t run, ca_array *sums) {
  launch launch;
  begin_launch(&launch, pass);
  int64_t step = pass->chip.cpu_shaped ? lanes_of_rows(&launch) : launch.schedule.slots;
  int64_t groups = launch.device->profile.compute_units * SUMMING_GROUPS_FOR_EACH_UNIT;
  launch.run = run;
  int64_t additions = ca_divide_up(pass->count, groups * step);
  if (!pass->chip.cpu_shaped) additions = ca_max(additions, LEAST_GPU_ADDITIONS);
  launch.span = step * ca_min(additions, MOST_ADDITIONS);
  ca_shape shape = {3, {pass->count / run, pass->store.slab, ca_divide_up(run, launch.span)}};
  CA_TRY(ca_array_new(launch.device, ca_dtype_part(launch.dtype), &shape, sums));
  ca_array by_group = ca_view_move_axis(sums, 2, 1);
  launch.sums = &by_group;
  return finish_launch(&launch);
}
