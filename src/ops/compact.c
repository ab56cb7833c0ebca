#include "ops/compact.h"

#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "fuse/map.h"
#include "ops/elementwise.h"

enum {
  MARKS_IN_A_WORD = 32,
  GPU_GROUPS_FOR_EACH_UNIT = 16,
  MOST_GROUPS = 4096,
  MOST_SPAN = 1 << 30,      // a group's count is 32 bits wide
  ONE_CORE_SIZE = 1 << 16,  // up to here, a second launch costs more than other cores save
  WORST_CASE_SHARE = 8,     // of the free memory, which one pass may take for its result
  SPARSE_SHARE = 4,         // a result that fills less of its room moves out
  NEGLIGIBLE_BYTES = 16384, // unless the room is this small
};

typedef struct compaction {
  const ca_array *mask, *values; // without values, positions are kept
  ca_dtype dtype;
  int64_t size;
} compaction;

// A GPU's group lists its tile in local memory, at two bytes an element.
static int group_size(const ca_profile *profile) {
  int64_t most = ca_power_of_two_up(profile->local_bytes / (2 * MARKS_IN_A_WORD)) / 2;
  return (int)ca_min(ca_profile_group(profile), most);
}

static int64_t tile_size(const ca_profile *profile) {
  return (int64_t)group_size(profile) * MARKS_IN_A_WORD;
}

static int value_lanes(const ca_profile *profile) { return profile->cpu_shaped ? 16 : 1; }

static ca_fused_hole mask_hole(const ca_array *mask) {
  return ca_load_hole("mask", mask, ca_profile_lanes(&ca_array_device(mask)->profile), CA_ALIGNED);
}

static ca_fused_hole values_hole(const ca_array *values) {
  return ca_load_hole("values", values, value_lanes(&ca_array_device(values)->profile),
                      CA_ALIGNED | CA_AGAIN);
}

static void begin(ca_kernel *kernel, ca_device *device, const char *template, int64_t size) {
  ca_kernel_begin(kernel, device, template, group_size(&device->profile));
  ca_kernel_index(kernel, size);
}

// Makes the first `count` elements of `room` the whole of an array.
static ca_status trim(ca_array *room, int64_t count, ca_array *result) {
  ca_storage *storage = room->storage;
  bool moves = count < storage->size / SPARSE_SHARE && ca_storage_bytes(storage) > NEGLIGIBLE_BYTES;
  ca_shape shape = ca_vector_shape(count);
  storage->size = count;
  *room = ca_view_whole(storage, &shape);
  if (moves) {
    CA_TRY(ca_copy_as(room, room->dtype, room));
    CA_TRY(ca_evaluate(room));
  }
  ca_array_share(room, result);
  return CA_OK;
}

static ca_status compact_in_one_pass(const compaction *job, ca_array *result) {
  ca_device *device = ca_array_device(job->mask);
  const ca_profile *profile = &device->profile;
  int64_t tiles = profile->cpu_shaped ? 1 : ca_divide_up(job->size, tile_size(profile)), count;
  int64_t board_bytes = (2 + tiles) * (int64_t)sizeof count;
  ca_shape worst = ca_vector_shape(job->size);
  CA_SCOPED_ARRAY(room);
  CA_SCOPED_BUFFER(board);
  CA_TRY(ca_array_new(device, job->dtype, &worst, &room));
  CA_TRY(ca_buffer_new(device, board_bytes, &board));
  if (tiles > 1) CA_TRY(ca_buffer_zero(board, board_bytes));
  ca_kernel kernel;
  begin(&kernel, device, "compact/one_pass.cl", job->size);
  ca_kernel_fill_number(&kernel, "looks_back", tiles > 1);
  ca_kernel_buffer(&kernel, board);
  ca_fused_hole holes[3] = {mask_hole(job->mask),
                            ca_write_hole("store", &room, value_lanes(profile), 0)};
  if (job->values) holes[2] = values_hole(job->values);
  CA_TRY(ca_launch_fused(&kernel, tiles, holes, job->values ? 3 : 2));
  CA_TRY(ca_buffer_read(board, 0, sizeof count, &count));
  return trim(&room, count, result);
}

// What the two passes must agree on. The second may run under another profile.
typedef struct marking {
  int64_t size, span;
  ca_profile profile;
} marking;

enum { MARKS, COUNTS, VALUES };

static void begin_pass(ca_kernel *kernel, const char *template, const marking *marking,
                       const ca_array *marks, const ca_array *counts) {
  begin(kernel, ca_array_device(marks), template, marking->size);
  ca_kernel_index(kernel, marking->span);
  ca_kernel_buffer(kernel, ca_array_buffer(marks));
  ca_kernel_buffer(kernel, ca_array_buffer(counts));
}

static ca_status place_marked(const ca_node *node, const ca_sink *sink) {
  const marking *marking = node->recipe;
  const ca_array *counts = ca_node_input(node, COUNTS);
  bool has_values = node->storage.input_count > VALUES;
  ca_profile *profile = &node->storage.device->profile, current = *profile;
  profile->cpu_shaped = marking->profile.cpu_shaped;
  profile->group = marking->profile.group;
  profile->local_bytes = marking->profile.local_bytes;
  ca_kernel kernel;
  begin_pass(&kernel, "compact/place.cl", marking, ca_node_input(node, MARKS), counts);
  ca_fused_hole holes[2] = {ca_store_hole("store", sink, value_lanes(profile), 0)};
  if (has_values) holes[1] = values_hole(ca_node_input(node, VALUES));
  ca_status status = ca_launch_fused(&kernel, ca_array_size(counts), holes, 1 + has_values);
  *profile = current;
  return status;
}

static int64_t marking_span(const ca_profile *profile, int64_t size) {
  int64_t span = profile->cpu_shaped
                     ? ca_stream_span(profile, size)
                     : ca_divide_up(size, profile->compute_units * GPU_GROUPS_FOR_EACH_UNIT);
  span = ca_max(ca_min(span, MOST_SPAN), ca_divide_up(size, MOST_GROUPS));
  return ca_round_up(span, tile_size(profile));
}

static ca_status read_total(const ca_array *counts, int64_t *total) {
  uint32_t each[MOST_GROUPS];
  CA_TRY(ca_download(counts, each));
  *total = 0;
  for (int64_t group = 0; group < ca_array_size(counts); group++) *total += each[group];
  return CA_OK;
}

// Only the first pass runs now. The second is a pending node.
static ca_status compact_in_two_passes(const compaction *job, ca_array *result) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = place_marked};
  ca_device *device = ca_array_device(job->mask);
  marking marking = {job->size, marking_span(&device->profile, job->size), device->profile};
  ca_shape groups = ca_vector_shape(ca_divide_up(job->size, marking.span)), kept = {.ndim = 1};
  ca_shape words =
      ca_vector_shape(ca_round_up(job->size, tile_size(&device->profile)) / MARKS_IN_A_WORD);
  CA_SCOPED_ARRAY(marks);
  CA_SCOPED_ARRAY(counts);
  CA_TRY(ca_array_new(device, CA_UINT32, &words, &marks));
  CA_TRY(ca_array_new(device, CA_UINT32, &groups, &counts));
  ca_kernel kernel;
  begin_pass(&kernel, "compact/mark.cl", &marking, &marks, &counts);
  ca_fused_hole mask = mask_hole(job->mask);
  CA_TRY(ca_launch_fused(&kernel, groups.dims[0], &mask, 1));
  CA_TRY(read_total(&counts, &kept.dims[0]));
  if (kept.dims[0] == 0) return ca_array_new(device, job->dtype, &kept, result);
  ca_array inputs[] = {marks, counts, job->values ? *job->values : marks};
  ca_algorithm_call call = {&algorithm,          job->dtype, inputs,
                            job->values ? 3 : 2, &marking,   sizeof marking};
  return ca_node_algorithm(device, &call, &kept, result);
}

// One pass saves reading the values twice. Positions have nothing to read, and eight bytes each.
static bool takes_one_pass(const compaction *job) {
  const ca_device *device = ca_array_device(job->mask);
  const ca_profile *profile = &device->profile;
  if (profile->cpu_shaped) return job->size <= ONE_CORE_SIZE;
  if (job->size <= tile_size(profile)) return true;
  int64_t free_bytes =
      ca_min(profile->memory - device->pool.bytes_in_use, device->largest_buffer * 4);
  return profile->forward_progress && job->values &&
         job->size * ca_dtype_size(job->dtype) <= free_bytes / WORST_CASE_SHARE;
}

static ca_status compact(const ca_array *values, const ca_array *condition, ca_array *result) {
  CA_SCOPED_ARRAY(mask);
  CA_TRY(ca_cast(condition, CA_BOOL, &mask));
  compaction job = {&mask, values, values ? values->dtype : CA_INT64, ca_array_size(&mask)};
  ca_shape empty = ca_vector_shape(0);
  if (job.size == 0) return ca_array_new(ca_array_device(&mask), job.dtype, &empty, result);
  return takes_one_pass(&job) ? compact_in_one_pass(&job, result)
                              : compact_in_two_passes(&job, result);
}

ca_status ca_where(const ca_array *array, ca_array *result) { return compact(NULL, array, result); }

ca_status ca_compact(const ca_array *values, const ca_array *mask, ca_array *result) {
  CA_TRY(ca_check_same_device(ca_array_device(values), mask));
  return compact(values, mask, result);
}

ca_status ca_nonzero(const ca_array *array, ca_array *const *results) {
  const ca_scalar one = ca_integer_scalar(1);
  if (array->shape.ndim == 1) return ca_where(array, results[0]);
  CA_SCOPED_ARRAY(rest);
  CA_TRY(ca_where(array, &rest));
  CA_TRY(ca_evaluate(&rest));
  CA_TRY(ca_apply_scalar(CA_SUBTRACT, &rest, one, &rest));
  for (int axis = array->shape.ndim - 1; axis > 0; axis--) {
    ca_scalar length = ca_integer_scalar(array->shape.dims[axis]);
    CA_TRY(ca_apply_scalar(CA_MODULO, &rest, length, results[axis]));
    CA_TRY(ca_apply_scalar(CA_ADD, results[axis], one, results[axis]));
    CA_TRY(ca_apply_scalar(CA_FLOOR_DIVIDE, &rest, length, &rest));
  }
  return ca_apply_scalar(CA_ADD, &rest, one, results[0]);
}
