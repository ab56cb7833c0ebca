// Merges runs of doubling length, a launch for each length.
#include "fuse/evaluate.h"
#include "translate/run.h"

// Elements that a work-item writes.
enum { GPU_CHUNK = 16, CPU_CHUNK = 4096 };

typedef struct job {
  const ca_closure *less;
  const ca_array *rows; // whole, and evaluated
  bool descending, gives_places;
  ca_array keys[2], places[2];
  int last; // the one of each pair that the last pass wrote
} job;

static ca_status merge_runs(job *job, int64_t run, bool careful) {
  ca_device *device = job->less->device;
  int64_t size = ca_array_size(job->rows),
          length = job->rows->shape.dims[job->rows->shape.ndim - 1];
  int64_t chunk = device->profile.cpu_shaped ? CPU_CHUNK : GPU_CHUNK;
  int64_t chunks = ca_divide_up(length, chunk), items = size / length * chunks;
  int group = ca_profile_group(&device->profile), from = job->last, to = job->last ^= 1;
  ca_label first = ca_value_from_element(job->rows->dtype, "first");
  ca_label second = ca_value_from_element(job->rows->dtype, "second");
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "translate/merge.cl", group);
  ca_kernel_fill_text(&kernel, "key", ca_dtypes[job->rows->dtype].element);
  ca_kernel_fill_text(&kernel, "first", job->descending ? second.text : first.text);
  ca_kernel_fill_text(&kernel, "second", job->descending ? first.text : second.text);
  ca_kernel_fill_number(&kernel, "chunk", chunk);
  ca_kernel_fill_number(&kernel, "places", job->gives_places);
  ca_kernel_buffer(&kernel, ca_array_buffer(run == 1 ? job->rows : &job->keys[from]));
  ca_kernel_buffer(&kernel, ca_array_buffer(&job->keys[to]));
  ca_kernel_buffer(&kernel, job->gives_places ? ca_array_buffer(&job->places[from]) : NULL);
  ca_kernel_buffer(&kernel, job->gives_places ? ca_array_buffer(&job->places[to]) : NULL);
  ca_kernel_index(&kernel, items);
  ca_kernel_axis(&kernel, chunks, 0);
  ca_kernel_index(&kernel, length);
  ca_kernel_index(&kernel, run);
  ca_kernel_uint(&kernel, careful);
  ca_kernel_reach(&kernel, 2 * size);
  ca_fused_hole real = ca_type_hole("lua_float", job->less->translation->real, 1);
  return ca_closure_launch(job->less, &kernel, ca_divide_up(items, group), &real, 1);
}

static ca_status merge_all(job *job, bool careful, ca_report *report) {
  int64_t length = job->rows->shape.dims[job->rows->shape.ndim - 1];
  ca_status status = merge_runs(job, 1, careful);
  for (int64_t run = 2; run < length && status == CA_OK; run *= 2)
    status = merge_runs(job, run, careful);
  // The report must be cleared even after a failed launch.
  CA_TRY(ca_closure_check(job->less, NULL, report));
  return status;
}

static ca_status sort_rows(job *job) {
  ca_device *device = job->less->device;
  for (int b = 0; b < 2; b++) {
    CA_TRY(ca_array_new(device, job->rows->dtype, &job->rows->shape, &job->keys[b]));
    if (job->gives_places)
      CA_TRY(ca_array_new(device, CA_INT64, &job->rows->shape, &job->places[b]));
  }
  if (ca_array_size(job->rows) == 0) return CA_OK;
  CA_TRY(ca_closure_prepare(job->less));
  ca_report report;
  CA_TRY(merge_all(job, false, &report));
  return report.remark ? merge_all(job, true, &report) : CA_OK;
}

ca_status ca_merge_sort(const ca_closure *less, const ca_array *array, int axis, bool descending,
                        bool gives_places, ca_array *result) {
  int last = array->shape.ndim - 1;
  ca_array moved = ca_view_move_axis(array, axis, last);
  CA_SCOPED_ARRAY(rows);
  CA_TRY(ca_evaluate_whole(&moved, &rows));
  job job = {less, &rows, descending, .gives_places = gives_places};
  ca_status status = sort_rows(&job);
  if (status == CA_OK) {
    moved = ca_view_move_axis(&(gives_places ? job.places : job.keys)[job.last], last, axis);
    status = ca_whole(&moved, result);
  }
  for (int b = 0; b < 2; b++) ca_array_release(&job.keys[b]), ca_array_release(&job.places[b]);
  return status;
}
