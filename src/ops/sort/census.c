// So little to sort that a GPU would stand idle: one launch, and the shortest.
#include "ops/sort/job.h"

enum {
  TEAM = 8, // work-items that count for one element
  MOST_KEYS = 4096,
  GROUPS_FOR_EACH_UNIT = 2,
};

static int64_t team_size(const ca_profile *profile) { return ca_min(TEAM, profile->group); }

static int64_t capacity(const ca_sort_job *job) {
  int64_t keys = MOST_KEYS, size = ca_max(ca_dtype_size(job->keys->dtype), 4);
  while (keys * size >= ca_sort_device(job)->profile.local_bytes - 1024) keys /= 2;
  return keys;
}

static int64_t groups_in_row(const ca_sort_job *job) {
  const ca_profile *profile = &ca_sort_device(job)->profile;
  return ca_divide_up(job->length, profile->group / team_size(profile));
}

bool ca_suits_census(const ca_sort_job *job) {
  int64_t most_groups = ca_sort_device(job)->profile.compute_units * GROUPS_FOR_EACH_UNIT;
  return job->length <= capacity(job) && job->rows * groups_in_row(job) <= most_groups;
}

ca_status ca_census_sort(const ca_sort_job *job) {
  const ca_profile *profile = &ca_sort_device(job)->profile;
  ca_kernel kernel;
  ca_sort_begin_kernel(&kernel, job, "sort/census.cl", (int)profile->group);
  ca_kernel_fill_number(&kernel, "team", team_size(profile));
  ca_kernel_fill_number(&kernel, "capacity", capacity(job));
  ca_kernel_uint(&kernel, job->length);
  ca_kernel_axis(&kernel, groups_in_row(job), 0);
  ca_sort_add_flip(&kernel, job);
  return ca_sort_launch(&kernel, job->rows * groups_in_row(job), job, 1,
                        CA_SORT_LOADS | CA_SORT_STORES);
}
