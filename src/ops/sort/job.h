// One sort of rows, as each method sees it.
#ifndef CA_OPS_SORT_JOB_H
#define CA_OPS_SORT_JOB_H

#include "fuse/hole.h"

// A result goes to a node's sink, or into a whole array, or if both are NULL, nowhere.
typedef struct ca_sort_output {
  const ca_sink *sink;
  const ca_array *array;
} ca_sort_output;

static inline bool ca_sort_wants(ca_sort_output output) { return output.sink || output.array; }

typedef struct ca_sort_job {
  const ca_array *keys; // not complex; its rows lie along the last axis
  int64_t rows, length;
  bool descending;
  ca_sort_output values, places;
} ca_sort_job;

static inline ca_device *ca_sort_device(const ca_sort_job *job) {
  return ca_array_device(job->keys);
}

ca_sort_job ca_sort_job_of(const ca_array *keys, bool descending);

// The size of an item_t in kernels/sort/item.cl.
int ca_sort_item_size(const ca_sort_job *job);

// A group counts the keys of its span of a row in 32 bits.
enum { CA_SORT_MOST_SPAN = 1 << 30 };
// A length for spans that fill the device, in whole steps.
int64_t ca_sort_even_span(const ca_sort_job *job, int64_t step);

// Starts a kernel that includes kernels/sort/key.cl.
void ca_sort_begin_kernel(ca_kernel *kernel, const ca_sort_job *job, const char *template,
                          int group);
// Adds the argument `word_t flip`.
void ca_sort_add_flip(ca_kernel *kernel, const ca_sort_job *job);

enum { CA_SORT_LOADS = 1, CA_SORT_STORES = 2, CA_SORT_ALIGNED = 4 };

// Launches with the holes that `uses` names.
ca_status ca_sort_launch(ca_kernel *kernel, int64_t groups, const ca_sort_job *job, int lanes,
                         int uses);

// A result's buffer whose elements have `size` bytes, to use until the last store; or NULL.
ca_buffer *ca_sort_spare_buffer(const ca_sort_job *job, int size);

// The buffers between which passes move the items. The last pass writes one that is not a result's.
typedef struct ca_sort_sides {
  ca_buffer *own, *second;
  const ca_buffer *spare;
} ca_sort_sides;

ca_status ca_sort_new_sides(const ca_sort_job *job, int passes, int item_size,
                            ca_sort_sides *sides);
void ca_sort_release_sides(ca_sort_sides *sides);
#define CA_SCOPED_SIDES(name)                                                                      \
  __attribute__((cleanup(ca_sort_release_sides))) ca_sort_sides name = {0}

static inline const ca_buffer *ca_sort_side(const ca_sort_sides *sides, int passes_after) {
  return passes_after % 2 == 0 ? sides->own : sides->spare ? sides->spare : sides->second;
}

// The shape of kernels/sort/network.cl, and the start of a kernel that includes it.
int ca_network_group(const ca_sort_job *job);
int64_t ca_network_capacity(const ca_sort_job *job);
void ca_begin_network(ca_kernel *kernel, const ca_sort_job *job, const char *template);

// The methods for a GPU.
bool ca_suits_census(const ca_sort_job *job);
ca_status ca_census_sort(const ca_sort_job *job);
bool ca_suits_bitonic(const ca_sort_job *job);
ca_status ca_bitonic_sort(const ca_sort_job *job);
bool ca_suits_sample(const ca_sort_job *job);
// Gives up, with the results still unwritten, if too many keys are equal.
ca_status ca_sample_sort(const ca_sort_job *job, bool *gave_up);
ca_status ca_radix_sort(const ca_sort_job *job);

// Those for a CPU.
bool ca_suits_whole_rows(const ca_sort_job *job);
ca_status ca_whole_row_sort(const ca_sort_job *job);
ca_status ca_split_sort(const ca_sort_job *job);

#endif
