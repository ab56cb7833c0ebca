// A user's script in a Lua state of its own. Failures are reported on stderr.
#ifndef FILTER_H
#define FILTER_H

#include <stdbool.h>

typedef struct sound_format {
  int channels, rate;
} sound_format;

typedef struct filter filter;

// NULL if it fails. `previous` may be NULL; otherwise the two share its OpenCL context.
filter *filter_load(const char *path, sound_format format, const filter *previous);
// Leaves the samples as they are if the script fails.
void filter_apply(filter *filter, float *samples, int frames);
void filter_close(filter *filter);

#endif
