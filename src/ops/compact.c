#include "ops/compact.h"

#include "fuse/evaluate.h"
#include "fuse/hole.h"
#include "fuse/map.h"
#include "fuse/plan.h"
#include "ops/elementwise.h"

enum {
  MOST_LISTED_BYTES = 32768,
  ROOM_BYTES = 2048, // for a group's exchanges
  // One pass.
  ONE_CORE_SIZE = 1 << 16,  // up to here, a second launch costs more than other cores save
  MOST_ROUNDS = 8,          // of four marks each, which fill a word
  WORST_CASE_SHARE = 8,     // of the free memory, which the room for every element may take
  SPARSE_SHARE = 4,         // a result that fills less of that room moves out
  NEGLIGIBLE_BYTES = 16384, // unless the room is this small
  // Two passes.
  TILE = 8192,
  SPANS_FOR_EACH_GPU_UNIT = 8,
  MOST_SPANS = 4096,
  MOST_SPAN = 1 << 30, // a span's count is 32 bits wide
  // Transposed arrays.
  LEAST_STRAIGHTENED = 1 << 20,
  LEAST_STRAIGHTENED_WIDTH = 1024,
};

typedef struct compaction {
  ca_device *device;
  const ca_array *mask, *values;
  int64_t size;
} compaction;

static int store_lanes(const ca_profile *profile) { return profile->cpu_shaped ? 16 : 1; }

static ca_fused_hole values_hole(const ca_array *values, int lanes) {
  return ca_load_hole("values", values, lanes, CA_ALIGNED | CA_AGAIN);
}

// The local memory in which a GPU's group lists what it keeps.
static int64_t listed_bytes(const ca_profile *profile) {
  return ca_min(ca_power_of_two_up(profile->local_bytes - ROOM_BYTES) / 2, MOST_LISTED_BYTES);
}

// In one pass a GPU's group lists its values in local memory, so wide ones make a smaller tile.
typedef struct tiling {
  int group, rounds;
  int64_t tiles;
} tiling;

static tiling tile_one_pass(const compaction *job) {
  const ca_profile *profile = &job->device->profile;
  if (profile->cpu_shaped) return (tiling){1, 1, 1};
  int64_t fours = listed_bytes(profile) / 4 / ca_dtype_size(job->values->dtype);
  int64_t group = ca_min(profile->group, fours);
  int64_t rounds = job->size <= 4 * group ? 1 : ca_min(fours / group, MOST_ROUNDS);
  return (tiling){(int)group, (int)rounds, ca_divide_up(job->size, 4 * group * rounds)};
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
  const ca_profile *profile = &job->device->profile;
  tiling tiling = tile_one_pass(job);
  int64_t count, board_bytes = (2 + tiling.tiles) * (int64_t)sizeof count;
  ca_shape worst = ca_vector_shape(job->size);
  CA_SCOPED_ARRAY(room);
  CA_SCOPED_BUFFER(board);
  CA_TRY(ca_array_new(job->device, job->values->dtype, &worst, &room));
  CA_TRY(ca_buffer_new(job->device, board_bytes, &board));
  if (tiling.tiles > 1) CA_TRY(ca_buffer_zero(board, board_bytes));
  ca_kernel kernel;
  ca_kernel_begin(&kernel, job->device, "compact/one_pass.cl", tiling.group);
  ca_kernel_fill_number(&kernel, "rounds", tiling.rounds);
  ca_kernel_fill_number(&kernel, "looks_back", tiling.tiles > 1);
  ca_kernel_index(&kernel, job->size);
  ca_kernel_buffer(&kernel, board);
  ca_fused_hole holes[] = {ca_load_hole("mask", job->mask, ca_profile_lanes(profile), CA_ALIGNED),
                           values_hole(job->values, ca_profile_lanes(profile)),
                           ca_write_hole("store", &room, store_lanes(profile), 0)};
  CA_TRY(ca_launch_fused(&kernel, tiling.tiles, holes, CA_COUNT(holes)));
  CA_TRY(ca_buffer_read(board, 0, sizeof count, &count));
  return trim(&room, count, result);
}

// The first of two passes leaves a bit for each element, a count for each span of whole tiles, and
// for each tile the count before it in its span.
enum { MARKS, COUNTS, STARTS, VALUES, INPUT_COUNT };

static void begin_pass(ca_kernel *kernel, const char *template, const ca_array *inputs,
                       int64_t span) {
  ca_device *device = ca_array_device(inputs);
  int64_t most_group = listed_bytes(&device->profile) / (32 * (int64_t)sizeof(uint16_t));
  ca_kernel_begin(kernel, device, template,
                  (int)ca_min(ca_profile_group(&device->profile), most_group));
  ca_kernel_fill_number(kernel, "tile", TILE);
  ca_kernel_index(kernel, ca_array_size(&inputs[VALUES]));
  ca_kernel_axis(kernel, span / TILE, 0);
  for (int i = MARKS; i < VALUES; i++) ca_kernel_buffer(kernel, ca_array_buffer(&inputs[i]));
}

static ca_status place_marked(const ca_node *node, const ca_sink *sink) {
  const ca_profile *profile = &node->storage.device->profile;
  ca_array inputs[INPUT_COUNT];
  for (int i = 0; i < INPUT_COUNT; i++) inputs[i] = *ca_node_input(node, i);
  ca_kernel kernel;
  begin_pass(&kernel, "compact/place.cl", inputs, *(const int64_t *)node->recipe);
  ca_fused_hole holes[] = {ca_store_hole("store", sink, store_lanes(profile), 0),
                           values_hole(ca_node_input(node, VALUES), store_lanes(profile))};
  int64_t groups = ca_array_size(&inputs[profile->cpu_shaped ? COUNTS : STARTS]);
  return ca_launch_fused(&kernel, groups, holes, CA_COUNT(holes));
}

static int64_t marking_span(const ca_profile *profile, int64_t size) {
  int64_t span = profile->cpu_shaped
                     ? ca_stream_span(profile, size)
                     : ca_divide_up(size, profile->compute_units * SPANS_FOR_EACH_GPU_UNIT);
  return ca_round_up(ca_max(ca_min(span, MOST_SPAN), ca_divide_up(size, MOST_SPANS)), TILE);
}

static ca_status mark(const compaction *job, const ca_array *inputs, int64_t span, int64_t *total) {
  // A GPU reads stored booleans best sixteen at a time, and wider elements in fewer lanes.
  bool wide_elements = ca_pending_node(job->mask) && !job->device->profile.cpu_shaped;
  ca_fused_hole mask = ca_load_hole("mask", job->mask, wide_elements ? 8 : 16, CA_ALIGNED);
  int64_t spans = ca_array_size(&inputs[COUNTS]);
  uint32_t counts[MOST_SPANS];
  ca_kernel kernel;
  begin_pass(&kernel, "compact/mark.cl", inputs, span);
  CA_TRY(ca_launch_fused(&kernel, spans, &mask, 1));
  CA_TRY(ca_download(&inputs[COUNTS], counts));
  *total = 0;
  for (int64_t s = 0; s < spans; s++) *total += counts[s];
  return CA_OK;
}

static ca_status new_words(ca_device *device, int64_t count, ca_array *words) {
  ca_shape shape = ca_vector_shape(count);
  return ca_array_new(device, CA_UINT32, &shape, words);
}

// Only the first pass runs now. The second is a pending node.
static ca_status compact_in_two_passes(const compaction *job, ca_array *result) {
  static const ca_algorithm algorithm = {.fuses_store = true, .run = place_marked};
  int64_t span = marking_span(&job->device->profile, job->size);
  int64_t tiles = ca_divide_up(job->size, TILE);
  CA_SCOPED_ARRAY(marks);
  CA_SCOPED_ARRAY(counts);
  CA_SCOPED_ARRAY(starts);
  CA_TRY(new_words(job->device, tiles * (TILE / 32), &marks));
  CA_TRY(new_words(job->device, ca_divide_up(job->size, span), &counts));
  CA_TRY(new_words(job->device, tiles, &starts));
  ca_array inputs[INPUT_COUNT] = {marks, counts, starts, *job->values};
  ca_shape kept = {.ndim = 1};
  CA_TRY(mark(job, inputs, span, &kept.dims[0]));
  if (kept.dims[0] == 0) return ca_array_new(job->device, job->values->dtype, &kept, result);
  ca_algorithm_call call = {&algorithm, job->values->dtype, inputs, INPUT_COUNT,
                            &span,      sizeof span};
  return ca_node_algorithm(job->device, &call, &kept, result);
}

// One pass saves reading the values twice. Positions have nothing to read, and eight bytes each.
static bool takes_one_pass(const compaction *job, bool reads_values) {
  const ca_device *device = job->device;
  const ca_profile *profile = &device->profile;
  if (profile->cpu_shaped) return job->size <= ONE_CORE_SIZE;
  int64_t bytes = job->size * ca_dtype_size(job->values->dtype);
  int64_t spare = (profile->memory - device->pool.bytes_in_use) / WORST_CASE_SHARE;
  return tile_one_pass(job).tiles == 1 || (profile->forward_progress && reads_values &&
                                           bytes <= ca_min(spare, device->largest_buffer / 2));
}

// Read in order, a large transposed array would use one element of each cache line. A copy goes
// tile by tile.
static ca_status straighten(ca_array *array) {
  if (ca_array_size(array) < LEAST_STRAIGHTENED) return CA_OK;
  CA_SCOPED_ARRAY(copy);
  CA_TRY(ca_copy_as(array, array->dtype, &copy));
  if (ca_plan_survey(ca_pending_node(&copy)).transposed_width < LEAST_STRAIGHTENED_WIDTH)
    return CA_OK;
  return ca_evaluate_whole(&copy, array);
}

static ca_status compact(const ca_array *array, const ca_array *condition, bool reads_values,
                         ca_array *result) {
  CA_SCOPED_ARRAY(mask);
  CA_SCOPED_ARRAY(values);
  ca_array_share(array, &values);
  CA_TRY(ca_cast(condition, CA_BOOL, &mask));
  CA_TRY(straighten(&mask));
  CA_TRY(straighten(&values));
  compaction job = {ca_array_device(&mask), &mask, &values, ca_array_size(&mask)};
  ca_shape empty = ca_vector_shape(0);
  if (job.size == 0) return ca_array_new(job.device, values.dtype, &empty, result);
  return takes_one_pass(&job, reads_values) ? compact_in_one_pass(&job, result)
                                            : compact_in_two_passes(&job, result);
}

ca_status ca_where(const ca_array *array, ca_array *result) {
  CA_SCOPED_ARRAY(positions);
  CA_TRY(ca_positions(ca_array_device(array), CA_INT64, &array->shape, &positions));
  CA_TRY(ca_apply_scalar(CA_ADD, &positions, ca_integer_scalar(1), &positions));
  int64_t size = ca_array_size(array);
  CA_TRY(compact(&positions, array, false, result));
  result->storage->as_indices = (ca_known_indices){size, .distinct = true};
  return CA_OK;
}

ca_status ca_compact(const ca_array *values, const ca_array *mask, ca_array *result) {
  CA_TRY(ca_check_same_device(ca_array_device(values), mask));
  return compact(values, mask, true, result);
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
  CA_TRY(ca_apply_scalar(CA_ADD, &rest, one, results[0]));
  for (int axis = 0; axis < array->shape.ndim; axis++)
    results[axis]->storage->as_indices.length = array->shape.dims[axis];
  return CA_OK;
}
