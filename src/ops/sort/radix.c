// Long rows on a GPU: a survey of the keys, then a stable pass for each byte that varies.
#include "ops/sort/job.h"

enum {
  DIGITS = 256,
  HEADER_WORDS = 16, // as in kernels/sort/radix.cl
  HELD_BYTES = 64,   // of items, in each work-item's registers
  PTX_HELD_BYTES = 144,
  BANKS = 32, // of local memory
  SURVEY_LANES = 4,
  LEAST_SURVEY_SPAN = 4096,
  LEAST_BYTES_WORTH_A_WAIT = 1 << 22, // below this a pass costs less than asking if it is needed
};
#define MOST_NARROW_POST ((int64_t)1 << 30)

typedef struct radix {
  const ca_sort_job *job;
  bool look_back;
  bool tagged;         // some zero or NaN may have a sign to keep
  unsigned bytes;      // a bit for each that needs a pass
  int group, held;     // a tile has `held` items for each work-item
  int64_t span, spans; // the items of a group, and the groups of a row
  int64_t posts_at;    // in words of `state`
  ca_buffer *state, *span_counts;
} radix;

typedef struct pass {
  int number, byte;
  const ca_buffer *from, *to; // NULL for the first pass's input, and the last one's output
} pass;

static int key_size(const ca_sort_job *job) { return ca_dtype_size(job->keys->dtype); }

// The size of stored_t in kernels/sort/radix.cl.
static int stored_size(const ca_sort_job *job) {
  return ca_sort_item_size(job) == 4 && key_size(job) <= 2 ? 2 : ca_sort_item_size(job);
}

// The size of room_t in kernels/sort/radix_scatter.cl, less its tile: for each digit, every warp's
// ranks and a move; then the room of a scan.
static int64_t bookkeeping_bytes(const ca_profile *profile, int64_t group) {
  int64_t rank_bytes = profile->inline_ptx && group >= 32 ? 4 : 8;
  return (ca_divide_up(group, 32) * rank_bytes + 8) * DIGITS + 4 * group + 256;
}

static radix plan_radix(const ca_sort_job *job) {
  const ca_profile *profile = &ca_sort_device(job)->profile;
  int64_t group = profile->group, item = ca_sort_item_size(job);
  while (bookkeeping_bytes(profile, group) > profile->local_bytes / 2) group /= 2;
  int64_t room = (profile->local_bytes - bookkeeping_bytes(profile, group)) / group;
  radix plan = {.job = job, .look_back = profile->forward_progress, .group = (int)group};
  plan.held = (int)(ca_min(room, profile->inline_ptx ? PTX_HELD_BYTES : HELD_BYTES) / item);
  plan.span = plan.look_back ? group * plan.held : ca_sort_even_span(job, group * plan.held);
  plan.spans = ca_divide_up(job->length, plan.span);
  plan.posts_at = HEADER_WORDS + job->rows * key_size(job) * DIGITS * 2;
  return plan;
}

static bool has_wide_posts(const radix *plan) {
  return plan->job->length + plan->span >= MOST_NARROW_POST ||
         ca_sort_device(plan->job)->profile.wide_index;
}

static ca_status survey(const radix *plan) {
  const ca_sort_job *job = plan->job;
  int64_t span = ca_sort_even_span(job, LEAST_SURVEY_SPAN), spans = ca_divide_up(job->length, span);
  bool roomy = ca_sort_device(job)->profile.local_bytes > (int64_t)4 * DIGITS * (BANKS + 1);
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, job, "sort/radix_survey.cl", plan->group);
  ca_kernel_fill_number(&kernel, "columns", roomy ? BANKS : BANKS / 4);
  ca_kernel_buffer(&kernel, plan->state);
  ca_kernel_index(&kernel, job->length);
  ca_kernel_axis(&kernel, spans, 0);
  ca_kernel_index(&kernel, span);
  ca_sort_add_flip(&kernel, job);
  return ca_sort_launch(&kernel, job->rows * spans, job, SURVEY_LANES,
                        CA_SORT_LOADS | CA_SORT_ALIGNED);
}

// Plans the passes, of which there is at least one.
static ca_status read_survey(radix *plan) {
  const ca_sort_job *job = plan->job;
  int size = key_size(job);
  struct {
    uint64_t ones, zeros, tags;
  } seen = {UINT64_MAX, UINT64_MAX, ca_dtype_kind(job->keys->dtype) == CA_REAL};
  int64_t moved = job->rows * job->length * ca_sort_item_size(job);
  if (size == 8 || (size > 1 && moved >= LEAST_BYTES_WORTH_A_WAIT))
    CA_TRY(ca_buffer_read(plan->state, 0, sizeof seen, &seen));
  plan->tagged = seen.tags && ca_sort_wants(job->values);
  for (int byte = 0; byte < size; byte++)
    if ((seen.ones & seen.zeros) >> 8 * byte & 0xff) plan->bytes |= 1u << byte;
  if (!plan->bytes) plan->bytes = 1;
  return CA_OK;
}

static void begin_pass(ca_kernel *kernel, const radix *plan, const pass *pass,
                       const char *template) {
  ca_sort_begin_kernel(kernel, plan->job, template, plan->group);
  ca_kernel_fill_number(kernel, "first_pass", !pass->from);
  ca_kernel_fill_number(kernel, "tagged", !pass->from && plan->tagged);
  ca_kernel_index(kernel, plan->job->length);
  ca_kernel_axis(kernel, plan->spans, 0);
  ca_kernel_index(kernel, plan->span);
  ca_kernel_uint(kernel, pass->byte);
  ca_sort_add_flip(kernel, plan->job);
  ca_kernel_buffer(kernel, pass->from);
  ca_kernel_buffer(kernel, plan->span_counts);
}

static ca_status count_spans(const radix *plan, const pass *pass) {
  const ca_sort_job *job = plan->job;
  ca_kernel kernel;
  begin_pass(&kernel, plan, pass, "sort/radix_count.cl");
  CA_TRY(ca_sort_launch(&kernel, job->rows * plan->spans, job, 1, pass->from ? 0 : CA_SORT_LOADS));
  ca_kernel_begin(&kernel, ca_sort_device(job), "sort/radix_offsets.cl", plan->group);
  ca_kernel_buffer(&kernel, plan->span_counts);
  ca_kernel_index(&kernel, plan->spans);
  return ca_kernel_launch(&kernel, job->rows * DIGITS / plan->group);
}

static ca_status run_pass(const radix *plan, const pass *pass) {
  if (!plan->look_back) CA_TRY(count_spans(plan, pass));
  ca_kernel kernel;
  begin_pass(&kernel, plan, pass, "sort/radix_scatter.cl");
  ca_kernel_fill_number(&kernel, "last_pass", !pass->to);
  ca_kernel_fill_number(&kernel, "look_back", plan->look_back);
  ca_kernel_fill_number(&kernel, "wide_posts", has_wide_posts(plan));
  ca_kernel_fill_number(&kernel, "held", plan->held);
  ca_kernel_buffer(&kernel, pass->to);
  ca_kernel_buffer(&kernel, plan->state);
  ca_kernel_index(&kernel, plan->posts_at);
  ca_kernel_uint(&kernel, pass->number);
  return ca_sort_launch(&kernel, plan->job->rows * plan->spans, plan->job, 1,
                        (pass->from ? 0 : CA_SORT_LOADS) | (pass->to ? 0 : CA_SORT_STORES));
}

static ca_status run_passes(const radix *plan) {
  const ca_sort_job *job = plan->job;
  unsigned bytes = plan->bytes;
  int left = __builtin_popcount(bytes);
  CA_SCOPED_SIDES(sides);
  CA_TRY(ca_sort_new_sides(job, left - 1, stored_size(job), &sides));
  for (pass next = {0}; left-- > 0; next.number++, next.from = next.to, bytes &= bytes - 1) {
    next.byte = __builtin_ctz(bytes);
    next.to = left == 0 ? NULL : ca_sort_side(&sides, left - 1);
    CA_TRY(run_pass(plan, &next));
  }
  return CA_OK;
}

ca_status ca_radix_sort(const ca_sort_job *job) {
  radix plan = plan_radix(job);
  int64_t counts = job->rows * plan.spans * DIGITS, state_size = 4 * plan.posts_at;
  CA_SCOPED_BUFFER(state);
  CA_SCOPED_BUFFER(span_counts);
  if (plan.look_back)
    state_size += counts * (has_wide_posts(&plan) ? 8 : 4);
  else
    CA_TRY(ca_buffer_new(ca_sort_device(job), counts * 8, &span_counts));
  CA_TRY(ca_buffer_new(ca_sort_device(job), state_size, &state));
  CA_TRY(ca_buffer_zero(state, state_size));
  plan.state = state;
  plan.span_counts = span_counts;
  CA_TRY(survey(&plan));
  CA_TRY(read_survey(&plan));
  return run_passes(&plan);
}
