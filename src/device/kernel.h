// Describes one launch: a template of one kernel, the values of its holes, and its arguments.
// The description is the cache key, so source is rendered only the first time.
#ifndef CA_DEVICE_KERNEL_H
#define CA_DEVICE_KERNEL_H

#include "device/device.h"
#include "template/template.h"

enum { CA_MOST_PARAMS = 24, CA_MOST_ARGUMENTS = 192 };

// Makes a hole's text from `recipe` alone.
typedef void ca_text_writer(const void *recipe, ca_text *text);
// Renders the code that goes between the prelude and the template, from `recipe` alone.
typedef bool ca_preamble_writer(const void *recipe, size_t size, ca_source *source, ca_text *error);

typedef struct ca_param {
  const char *name;
  int64_t number;
  ca_text_writer *write; // NULL for a number
  const void *recipe;
  size_t recipe_size;
} ca_param;

typedef struct ca_argument {
  enum { CA_PLAIN_ARGUMENT, CA_INDEX_ARGUMENT, CA_AXIS_ARGUMENT } kind;
  int size;
  int64_t words[2];
  int64_t traffic; // the bytes that the kernel is taken to move through it, for profiles
} ca_argument;

typedef struct ca_kernel {
  ca_device *device;
  const char *template;
  int group;
  bool wide_index;
  ca_preamble_writer *write_preamble;
  const void *preamble_recipe;
  size_t preamble_size;
  const ca_buffer *unavailable; // an argument that its host has taken back
  int param_count, argument_count;
  ca_param params[CA_MOST_PARAMS];
  ca_argument arguments[CA_MOST_ARGUMENTS];
} ca_kernel;

// `template` is a path below kernels/. `group` becomes GROUP, the work-items in each group.
void ca_kernel_begin(ca_kernel *kernel, ca_device *device, const char *template, int group);

// Holes. Each distinct set of values is another program, so sizes belong in arguments.
// What a pointer points to must last until the launch.
void ca_kernel_fill_number(ca_kernel *kernel, const char *name, int64_t number);
void ca_kernel_fill_text(ca_kernel *kernel, const char *name, const char *text);
// The recipe's bytes are the key, so it must hold no padding that varies.
void ca_kernel_fill_with(ca_kernel *kernel, const char *name, ca_text_writer *write,
                         const void *recipe, size_t recipe_size);

// Arguments, in the order of the kernel's parameters.
void ca_kernel_buffer(ca_kernel *kernel, const ca_buffer *buffer); // NULL gives a null pointer
// The same, of which the kernel reads or writes `traffic` bytes.
void ca_kernel_buffer_part(ca_kernel *kernel, const ca_buffer *buffer, int64_t traffic);
void ca_kernel_bytes(ca_kernel *kernel, const void *value, int size); // up to 16 bytes
void ca_kernel_uint(ca_kernel *kernel, uint32_t value);
// An index_t, which is 32 bits wide unless some index or array of this launch needs 64.
void ca_kernel_index(ca_kernel *kernel, int64_t value);
// An axis_t, which divides by `length` without a division.
void ca_kernel_axis(ca_kernel *kernel, int64_t length, int64_t stride);
// Makes index_t wide enough for `extent`, which no argument shows.
void ca_kernel_reach(ca_kernel *kernel, int64_t extent);

ca_status ca_kernel_launch(ca_kernel *kernel, int64_t groups);

// Appends the whole program.
bool ca_kernel_render(const ca_kernel *kernel, ca_source *source, ca_text *error);
// Appends an embedded template to a source.
bool ca_render_embedded(ca_source *source, const char *name, const ca_hole *holes, int hole_count,
                        ca_text *error);

#endif
