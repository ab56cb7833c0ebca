// One very long row of 8-byte keys on a GPU. Splitters from a sorted sample deal it, level by
// level, into buckets that fit on chip. That beats eight radix passes; for shorter keys, it only
// ties.
#include "fuse/evaluate.h"
#include "ops/sort/job.h"
#include "ops/sort/sort.h"

#include <math.h>

enum {
  // A bucket is half full on average. With this many samples each, one in 10^8 overflows.
  SAMPLES_A_BUCKET = 48,
  LEAST_GROUP = 32,
  KEY_BYTES = 8,
  HELD_BYTES = 128, // of items, in each work-item's registers
  COUNTING_GROUPS_FOR_EACH_UNIT = 16,
  LEAST_KEYS_FOR_EACH_UNIT = 1 << 15, // with fewer, the sample costs more than it saves
  MOST_KEYS = 1 << 30,                // places are 32 bits wide
  ROOT_AT = 2 + 2 * 2048,             // as in kernels/sort/sample.cl
};

typedef struct plan {
  const ca_sort_job *job;
  int group, levels;
  int64_t fan, buckets; // the pieces that a level cuts each segment into, and fan^levels
  ca_buffer *state, *splitters;
} plan;

typedef struct level {
  int64_t segments;
  int64_t bounds_at;     // in words of the state, where the next level's follow
  const ca_buffer *from; // NULL for the keys themselves
} level;

bool ca_suits_sample(const ca_sort_job *job) {
  int64_t least = ca_sort_device(job)->profile.compute_units * LEAST_KEYS_FOR_EACH_UNIT;
  return job->rows == 1 && ca_dtype_size(job->keys->dtype) == KEY_BYTES &&
         ca_network_group(job) >= LEAST_GROUP && job->length >= least && job->length <= MOST_KEYS;
}

static int64_t power(int64_t base, int exponent) {
  return exponent ? base * power(base, exponent - 1) : 1;
}

// Each work-item keeps the books of one digit, so the fan is at most the group.
static plan plan_levels(const ca_sort_job *job) {
  plan plan = {job, ca_network_group(job), .levels = 1, .fan = 2};
  int64_t wanted = ca_divide_up(job->length, ca_network_capacity(job) / 2);
  while (power(plan.group, plan.levels) < wanted) plan.levels++;
  while (power(plan.fan, plan.levels) < wanted) plan.fan++;
  plan.buckets = power(plan.fan, plan.levels);
  return plan;
}

static ca_status draw_sample(const plan *plan, ca_array *sample) {
  const ca_sort_job *job = plan->job;
  ca_shape shape = ca_vector_shape(plan->buckets * SAMPLES_A_BUCKET);
  CA_TRY(ca_array_new(ca_sort_device(job), CA_UINT64, &shape, sample));
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, job, "sort/sample_draw.cl", plan->group);
  ca_kernel_buffer(&kernel, ca_array_buffer(sample));
  ca_kernel_uint(&kernel, shape.dims[0]);
  uint64_t stride = ((uint64_t)job->length << 32) / shape.dims[0];
  ca_kernel_bytes(&kernel, &stride, sizeof stride);
  ca_sort_add_flip(&kernel, job);
  return ca_sort_launch(&kernel, ca_divide_up(shape.dims[0], plan->group), job, 1, CA_SORT_LOADS);
}

static ca_status choose_splitters(const plan *plan) {
  CA_SCOPED_ARRAY(sample);
  CA_TRY(draw_sample(plan, &sample));
  CA_TRY(ca_sort(&sample, 0, false, &sample));
  CA_TRY(ca_evaluate_whole(&sample, &sample));
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, plan->job, "sort/sample_splitters.cl", plan->group);
  ca_kernel_fill_number(&kernel, "samples_a_bucket", SAMPLES_A_BUCKET);
  ca_kernel_buffer(&kernel, plan->state);
  ca_kernel_buffer(&kernel, plan->splitters);
  ca_kernel_buffer(&kernel, ca_array_buffer(&sample));
  ca_kernel_uint(&kernel, plan->buckets);
  ca_kernel_uint(&kernel, plan->job->length);
  return ca_sort_launch(&kernel, ca_divide_up(plan->buckets, plan->group), plan->job, 1, 0);
}

static int64_t held_items(const plan *plan) { return HELD_BYTES / ca_sort_item_size(plan->job); }

static int64_t next_bounds_at(const level *level) { return level->bounds_at + level->segments + 1; }

// The tiles that a segment may have: its share of the row, and eight standard deviations more.
static int64_t most_tiles(const plan *plan, int64_t segments) {
  double samples = (double)plan->buckets * SAMPLES_A_BUCKET / (double)segments;
  double share = segments == 1 ? 1 : (1 + 8 / sqrt(samples)) / (double)segments;
  return ca_divide_up((int64_t)(share * (double)plan->job->length), plan->group * held_items(plan));
}

static ca_status launch_level(const plan *plan, const level *level, const char *template,
                              int64_t teams, const ca_buffer *to) {
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, plan->job, template, plan->group);
  ca_kernel_fill_number(&kernel, "first_level", !level->from);
  ca_kernel_fill_number(&kernel, "held", held_items(plan));
  ca_kernel_buffer(&kernel, plan->state);
  ca_kernel_uint(&kernel, level->bounds_at);
  ca_kernel_uint(&kernel, next_bounds_at(level) + 1);
  ca_kernel_buffer(&kernel, plan->splitters);
  ca_kernel_uint(&kernel, plan->fan);
  ca_kernel_uint(&kernel, plan->buckets / level->segments / plan->fan);
  ca_kernel_axis(&kernel, teams, 0);
  ca_sort_add_flip(&kernel, plan->job);
  ca_kernel_buffer(&kernel, level->from);
  if (to) ca_kernel_buffer(&kernel, to);
  return ca_sort_launch(&kernel, level->segments * teams, plan->job, 1,
                        level->from ? 0 : CA_SORT_LOADS);
}

static ca_status find_starts(const plan *plan, const level *level) {
  int64_t pieces = level->segments * plan->fan;
  int64_t most = pieces == plan->buckets
                     ? ca_network_capacity(plan->job)
                     : most_tiles(plan, pieces) * plan->group * held_items(plan);
  ca_kernel kernel;
  ca_kernel_begin(&kernel, ca_sort_device(plan->job), "sort/sample_starts.cl", plan->group);
  ca_kernel_buffer(&kernel, plan->state);
  ca_kernel_uint(&kernel, level->bounds_at);
  ca_kernel_uint(&kernel, next_bounds_at(level) + 1);
  ca_kernel_uint(&kernel, plan->fan);
  ca_kernel_uint(&kernel, most);
  return ca_kernel_launch(&kernel, level->segments);
}

static ca_status deal_level(const plan *plan, const level *level, const ca_buffer *to) {
  int64_t units = ca_sort_device(plan->job)->profile.compute_units;
  int64_t tiles = most_tiles(plan, level->segments);
  int64_t counting = ca_divide_up(units * COUNTING_GROUPS_FOR_EACH_UNIT, level->segments);
  CA_TRY(launch_level(plan, level, "sort/sample_count.cl", ca_min(counting, tiles), NULL));
  CA_TRY(find_starts(plan, level));
  return launch_level(plan, level, "sort/sample_deal.cl", tiles, to);
}

static ca_status sort_buckets(const plan *plan, const level *level) {
  ca_kernel kernel;
  ca_begin_network(&kernel, plan->job, "sort/sample_finish.cl");
  ca_kernel_buffer(&kernel, plan->state);
  ca_kernel_uint(&kernel, level->bounds_at);
  ca_kernel_buffer(&kernel, plan->splitters);
  ca_sort_add_flip(&kernel, plan->job);
  ca_kernel_buffer(&kernel, level->from);
  return ca_sort_launch(&kernel, plan->buckets, plan->job, 1, CA_SORT_STORES);
}

static ca_status deal_and_sort(const plan *plan) {
  CA_SCOPED_SIDES(sides);
  CA_TRY(ca_sort_new_sides(plan->job, plan->levels, ca_sort_item_size(plan->job), &sides));
  level at = {1, ROOT_AT, NULL};
  for (int left = plan->levels; left-- > 0;) {
    const ca_buffer *to = ca_sort_side(&sides, left);
    CA_TRY(deal_level(plan, &at, to));
    at = (level){at.segments * plan->fan, next_bounds_at(&at), to};
  }
  return sort_buckets(plan, &at);
}

static ca_status ask_if_given_up(const plan *plan, bool *gave_up) {
  uint32_t word;
  CA_TRY(ca_buffer_read(plan->state, 0, sizeof word, &word));
  *gave_up = word != 0;
  return CA_OK;
}

ca_status ca_sample_sort(const ca_sort_job *job, bool *gave_up) {
  plan plan = plan_levels(job);
  int64_t state_size = 4 * (ROOT_AT + 2 * plan.buckets + plan.levels + 1);
  CA_SCOPED_BUFFER(state);
  CA_SCOPED_BUFFER(splitters);
  CA_TRY(ca_buffer_new(ca_sort_device(job), state_size, &state));
  CA_TRY(ca_buffer_new(ca_sort_device(job), (plan.buckets + 1) * KEY_BYTES, &splitters));
  CA_TRY(ca_buffer_zero(state, state_size));
  plan.state = state;
  plan.splitters = splitters;
  CA_TRY(choose_splitters(&plan));
  CA_TRY(ask_if_given_up(&plan, gave_up));
  if (*gave_up) return CA_OK;
  CA_TRY(deal_and_sort(&plan));
  return ask_if_given_up(&plan, gave_up);
}
