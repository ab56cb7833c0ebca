#include "fuse/map.h"

#include <stdlib.h>
#include <string.h>

enum {
  LEAST_CPU_SPAN = 16384,   // less is done before another core wakes
  SPANS_FOR_EACH_CORE = 16, // evens out cores that are busy with something else
  LEAST_TILED_WIDTH = 64,   // narrower rows stay in the cache without tiles
  TILE = 64,
  LEAST_GENERATING_COST = 10,
  MOST_LIGHT_COST = 3,
  MOST_NARROW_COST = 32, // with the depth, it bounds the search of a graph
  MOST_NARROW_DEPTH = 8,
  LEAST_LONG_RUN = 16,
  WIDEST_GPU_STORE = 16, // bytes; a wider one is split, and half fills its sectors
};

int64_t ca_stream_span(const ca_profile *profile, int64_t size) {
  int64_t step = (int64_t)ca_profile_group(profile) * ca_profile_lanes(profile);
  if (!profile->cpu_shaped) return size < (1 << 22) ? step : 2 * step;
  int64_t share = ca_divide_up(size, profile->compute_units * SPANS_FOR_EACH_CORE);
  return ca_round_up(ca_max(share, LEAST_CPU_SPAN), step);
}

static bool is_plain(const ca_array *array) {
  ca_array view = ca_view_collapse(array);
  return view.shape.ndim == 1 && view.strides[0] == 1 && ca_dtype_size(array->dtype) <= 2;
}

static bool is_light(const ca_array *array, int depth) {
  const ca_node *node = ca_pending_node(array);
  if (!is_plain(array) || (node && (depth == 0 || node->cost > MOST_LIGHT_COST))) return false;
  for (int i = 0; node && i < node->storage.input_count; i++)
    if (!is_light(ca_node_input(node, i), depth - 1)) return false;
  return true;
}

bool ca_stream_unrolls(const ca_array *array) {
  return ca_array_device(array)->profile.cpu_shaped && is_light(array, MOST_LIGHT_COST);
}

// Whether it is built-in arithmetic on plain arrays alone. A loan is read as a strided view is.
static bool is_narrow_arithmetic(const ca_array *array, int depth) {
  const ca_node *node = ca_pending_node(array);
  if (!is_plain(array)) return false;
  if (!node) return !ca_array_buffer(array) || !ca_array_buffer(array)->loan;
  if (depth == 0 || node->cost > MOST_NARROW_COST || node->algorithm || node->op->library ||
      node->op->made)
    return false;
  for (int i = 0; i < node->storage.input_count; i++)
    if (!is_narrow_arithmetic(ca_node_input(node, i), depth - 1)) return false;
  return true;
}

// Sixteen narrow lanes fill only a part of a register, so PoCL gets a loop of scalars to widen.
// Intel's compiler would leave it as it is.
static bool is_widened(const ca_array *from, const ca_array *to) {
  const ca_device *device = ca_array_device(to);
  return device->profile.cpu_shaped && is_plain(to) &&
         is_narrow_arithmetic(from, MOST_NARROW_DEPTH) &&
         strstr(device->platform_name, "Portable Computing");
}

// A costly leaf, such as a random draw, waits for no memory, and has set-up for a work-item to
// spread.
static int64_t map_span(const ca_profile *profile, const ca_array *from) {
  const ca_node *node = ca_pending_node(from);
  int64_t size = ca_array_size(from), span = ca_stream_span(profile, size);
  bool generated = node && node->storage.input_count == 0 && node->cost >= LEAST_GENERATING_COST;
  return generated && !profile->cpu_shaped && size >= 1 << 24 ? 4 * span : span;
}

// Neighbours tend to loop alike, so a GPU's warp finishes sooner if it takes fewer of them.
static bool is_heavy(const ca_array *from) {
  return ca_pending_node(from) && ca_pending_node(from)->cost == CA_MOST_COST;
}

static bool has_short_runs(const ca_array *array) {
  ca_array view = ca_view_collapse(array);
  int last = view.shape.ndim - 1;
  return llabs(view.strides[last]) != 1 || (last > 0 && view.shape.dims[last] < LEAST_LONG_RUN);
}

ca_status ca_map(const ca_array *from, const ca_array *to, int64_t transposed_width) {
  ca_device *device = ca_array_device(to);
  int64_t size = ca_array_size(to), width = transposed_width, groups;
  int lanes = ca_profile_lanes(&device->profile), group = ca_profile_group(&device->profile);
  bool tiled = width >= LEAST_TILED_WIDTH && size >= 16 * width;
  if (!tiled && !device->profile.cpu_shaped)
    lanes = is_heavy(from) ? 1 : (int)ca_min(lanes, WIDEST_GPU_STORE / ca_dtype_size(to->dtype));
  // Lanes that are stored one at a time would each spread a warp over four times the sectors.
  if (!device->profile.cpu_shaped && (tiled ? width % lanes != 0 : has_short_runs(to))) lanes = 1;
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, tiled ? "fuse/map_tiles.cl" : "fuse/map.cl", group);
  if (tiled) {
    ca_kernel_fill_number(&kernel, "tile", TILE);
    ca_kernel_index(&kernel, size / width);
    ca_kernel_index(&kernel, width);
    ca_kernel_axis(&kernel, ca_divide_up(width, TILE), 0);
    groups = ca_divide_up(size / width, TILE) * ca_divide_up(width, TILE);
  } else {
    int64_t span = map_span(&device->profile, from);
    bool widened = is_widened(from, to);
    if (widened) lanes = 1;
    ca_kernel_fill_number(&kernel, "widened", widened);
    ca_kernel_fill_number(&kernel, "unrolls", !widened && ca_stream_unrolls(from) && is_plain(to));
    ca_kernel_index(&kernel, size);
    ca_kernel_index(&kernel, span);
    groups = ca_divide_up(size, span);
  }
  int aligned = !tiled || width % lanes == 0 ? CA_ALIGNED : 0;
  ca_fused_hole holes[] = {ca_load_hole("load", from, lanes, aligned | CA_AGAIN),
                           ca_write_hole("store", to, lanes, aligned)};
  return ca_launch_fused(&kernel, groups, holes, CA_COUNT(holes));
}
