#include "ops/histogram.h"

#include "fuse/hole.h"
#include "fuse/map.h"
#include "fuse/write.h"
#include "ops/reduce.h"
#include "ops/scatter.h"

enum {
  GPU_GROUPS_FOR_EACH_UNIT = 8,
  CPU_GROUPS_FOR_EACH_UNIT = 4,
  ELEMENTS_FOR_EACH_TOTAL = 32, // more copies cost more to clear and sum than they save
  CACHED_TOTALS = 1 << 19,      // atomic additions are fast while all copies fit a GPU's cache
  FEW_BINS = 2048,              // these leave room in local memory for the most groups
  MOST_SPAN = 1 << 30,          // local counts are 32 bits wide
};

// Several copies of the totals keep groups out of each other's way.
typedef struct plan {
  int64_t span, groups, copies, local_bins;
} plan;

static plan plan_tally(const ca_profile *profile, int64_t size, int64_t bin_count, bool weighted) {
  int64_t most_local = ca_min(profile->local_bytes, 1 << 16) / (int64_t)sizeof(uint32_t) - 64;
  int64_t copies = ca_max(size / ELEMENTS_FOR_EACH_TOTAL / bin_count, 1);
  int64_t groups = profile->compute_units *
                   (profile->cpu_shaped ? CPU_GROUPS_FOR_EACH_UNIT : GPU_GROUPS_FOR_EACH_UNIT);
  plan plan = {0};
  if (!profile->cpu_shaped && !weighted && bin_count <= most_local)
    plan.local_bins = bin_count <= FEW_BINS ? FEW_BINS : most_local;
  bool shares = !profile->cpu_shaped && !plan.local_bins;
  int64_t span = ca_min(ca_divide_up(size, shares ? groups : ca_min(groups, copies)), MOST_SPAN);
  plan.span = ca_round_up(span, ca_stream_span(profile, 1));
  plan.groups = ca_divide_up(size, plan.span);
  plan.copies = shares ? ca_min(ca_min(copies, plan.groups), ca_divide_up(CACHED_TOTALS, bin_count))
                       : plan.groups;
  return plan;
}

static ca_status launch_tally(const plan *plan, const ca_array *bins, const ca_array *values,
                              const ca_array *totals) {
  ca_device *device = ca_array_device(bins);
  int lanes = ca_profile_lanes(&device->profile);
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "histogram/tally.cl", ca_profile_group(&device->profile));
  ca_kernel_fill_number(&kernel, "local_bins", plan->local_bins);
  ca_fill_atomic_holes(&kernel, values->dtype);
  ca_kernel_index(&kernel, ca_array_size(bins));
  ca_kernel_index(&kernel, plan->span);
  ca_kernel_index(&kernel, totals->shape.dims[1] - 1);
  ca_kernel_uint(&kernel, plan->copies);
  ca_kernel_buffer(&kernel, ca_array_buffer(totals));
  ca_kernel_reach(&kernel, ca_array_size(totals));
  ca_fused_hole holes[] = {ca_load_hole("bins", bins, lanes, CA_ALIGNED),
                           ca_load_hole("values", values, lanes, CA_ALIGNED)};
  return ca_launch_fused(&kernel, plan->groups, holes, CA_COUNT(holes));
}

static ca_status weights_or_ones(const ca_array *bins, const ca_array *weights, ca_array *values) {
  ca_device *device = ca_array_device(bins);
  ca_scalar one = ca_integer_scalar(1);
  if (!weights) return ca_fill(device, CA_INT64, &bins->shape, &one, values);
  CA_TRY(ca_check_same_device(device, weights));
  if (!ca_shape_equal(&weights->shape, &bins->shape))
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "weights of shape %s must have the shape %s",
                   ca_shape_label(&weights->shape).text, ca_shape_label(&bins->shape).text);
  ca_kind kind = ca_dtype_kind(weights->dtype);
  return ca_cast(weights,
                 kind >= CA_REAL ? ca_dtype_default(device, kind)
                                 : ca_accumulator_dtype(weights->dtype),
                 values);
}

ca_status ca_tally(const ca_array *bins, const ca_array *weights, int64_t bin_count,
                   ca_array *result) {
  ca_device *device = ca_array_device(bins);
  ca_shape shape = ca_vector_shape(bin_count);
  ca_scalar zero = ca_integer_scalar(0);
  CA_SCOPED_ARRAY(values);
  CA_TRY(weights_or_ones(bins, weights, &values));
  CA_TRY(ca_shape_check(device->runtime, &shape, ca_dtype_size(values.dtype)));
  if (ca_array_size(bins) == 0 || bin_count == 0)
    return ca_fill(device, values.dtype, &shape, &zero, result);
  plan plan = plan_tally(&device->profile, ca_array_size(bins), bin_count, weights);
  CA_SCOPED_ARRAY(wide_bins);
  CA_SCOPED_ARRAY(totals);
  CA_TRY(ca_cast(bins, CA_INT64, &wide_bins));
  CA_TRY(ca_array_new(device, values.dtype, &(ca_shape){2, {plan.copies, bin_count + 1}}, &totals));
  if (!plan.local_bins)
    CA_TRY(ca_buffer_zero(ca_array_buffer(&totals), ca_storage_bytes(totals.storage)));
  CA_TRY(launch_tally(&plan, &wide_bins, &values, &totals));
  totals = ca_view_slice(&totals, 1, 0, bin_count, 1);
  if (plan.copies > 1) CA_TRY(ca_reduce(CA_SUM, &totals, 1, &totals));
  totals = ca_view_select(&totals, 0, 0);
  ca_array_share(&totals, result);
  return CA_OK;
}
