#include "device/kernel.h"

#include "device/loan.h"
#include "device/program.h"
#include "device/runtime.h"
#include "device/trace.h"
#include "template/embedded.h"

#include <inttypes.h>
#include <string.h>

// Division by multiplication needs 32-bit indices below 2^31, and a last tile may overshoot.
static const int64_t NARROW_INDEX_LIMIT = ((int64_t)1 << 31) - (1 << 24);

void ca_kernel_begin(ca_kernel *kernel, ca_device *device, const char *template, int group) {
  memset(kernel, 0, offsetof(ca_kernel, params));
  kernel->device = device;
  kernel->template = template;
  kernel->group = group;
  kernel->wide_index = device->profile.wide_index;
}

// Counts run on past the arrays' ends, so that the launch can refuse.
static void add_param(ca_kernel *kernel, ca_param param) {
  if (kernel->param_count < CA_MOST_PARAMS) kernel->params[kernel->param_count] = param;
  kernel->param_count++;
}

static void add_argument(ca_kernel *kernel, ca_argument argument) {
  if (kernel->argument_count < CA_MOST_ARGUMENTS)
    kernel->arguments[kernel->argument_count] = argument;
  kernel->argument_count++;
}

void ca_kernel_fill_number(ca_kernel *kernel, const char *name, int64_t number) {
  add_param(kernel, (ca_param){.name = name, .number = number});
}

void ca_kernel_fill_with(ca_kernel *kernel, const char *name, ca_text_writer *write,
                         const void *recipe, size_t recipe_size) {
  add_param(kernel, (ca_param){name, 0, write, recipe, recipe_size});
}

static void write_string(const void *string, ca_text *text) { ca_text_add(text, string); }

void ca_kernel_fill_text(ca_kernel *kernel, const char *name, const char *text) {
  ca_kernel_fill_with(kernel, name, write_string, text, strlen(text));
}

void ca_kernel_bytes(ca_kernel *kernel, const void *value, int size) {
  ca_argument argument = {.kind = CA_PLAIN_ARGUMENT, .size = size};
  memcpy(argument.words, value, size);
  add_argument(kernel, argument);
}

void ca_kernel_buffer_part(ca_kernel *kernel, const ca_buffer *buffer, int64_t traffic) {
  ca_argument argument = {.kind = CA_PLAIN_ARGUMENT, .size = sizeof(cl_mem), .traffic = traffic};
  if (buffer && !buffer->memory) kernel->unavailable = buffer;
  if (buffer) memcpy(argument.words, (const void *)&buffer->memory, sizeof(cl_mem));
  add_argument(kernel, argument);
}

void ca_kernel_buffer(ca_kernel *kernel, const ca_buffer *buffer) {
  ca_kernel_buffer_part(kernel, buffer, buffer ? buffer->capacity : 0);
}

void ca_kernel_uint(ca_kernel *kernel, uint32_t value) {
  ca_kernel_bytes(kernel, &value, sizeof value);
}

void ca_kernel_reach(ca_kernel *kernel, int64_t extent) {
  if (extent >= NARROW_INDEX_LIMIT) kernel->wide_index = true;
}

void ca_kernel_index(ca_kernel *kernel, int64_t value) {
  ca_kernel_reach(kernel, value);
  add_argument(kernel, (ca_argument){.kind = CA_INDEX_ARGUMENT, .words = {value}});
}

void ca_kernel_axis(ca_kernel *kernel, int64_t length, int64_t stride) {
  ca_kernel_reach(kernel, length);
  add_argument(kernel,
               (ca_argument){.kind = CA_AXIS_ARGUMENT, .words = {ca_max(length, 1), stride}});
}

// The profile's flags and the launch's shape, as the prelude shows them to every kernel.
typedef struct prelude {
  int64_t group, wide_index, cpu_shaped, inline_ptx, fp64;
} prelude;

static prelude prelude_of(const ca_kernel *kernel) {
  const ca_profile *profile = &kernel->device->profile;
  return (prelude){kernel->group, kernel->wide_index, profile->cpu_shaped, profile->inline_ptx,
                   profile->fp64};
}

static ca_hash structural_key(const ca_kernel *kernel) {
  prelude settings = prelude_of(kernel);
  ca_hash key = ca_hash_add_string((ca_hash){0}, kernel->template);
  key = ca_hash_add(key, &settings, sizeof settings);
  if (kernel->write_preamble)
    key = ca_hash_add(key, kernel->preamble_recipe, kernel->preamble_size);
  for (const ca_param *param = kernel->params; param < kernel->params + kernel->param_count;
       param++) {
    uint64_t facts[] = {(uintptr_t)param->name, (uintptr_t)param->write, param->number};
    key = ca_hash_add(key, facts, sizeof facts);
    if (param->write) key = ca_hash_add(key, param->recipe, param->recipe_size);
  }
  return key;
}

bool ca_render_embedded(ca_source *source, const char *name, const ca_hole *holes, int hole_count,
                        ca_text *error) {
  const ca_template *template = ca_embedded_find(name);
  if (template) return ca_source_render(source, template, holes, hole_count, error);
  ca_text_printf(error, "no kernel template is named '%s'", name);
  return false;
}

static bool render_params(ca_source *source, const char *template, const ca_param *params,
                          int count, ca_text *error) {
  ca_text values[CA_MOST_PARAMS] = {0};
  ca_hole holes[CA_MOST_PARAMS];
  bool written = true;
  for (int p = 0; p < count; p++) {
    if (params[p].write)
      params[p].write(params[p].recipe, &values[p]);
    else
      ca_text_printf(&values[p], "%" PRId64, params[p].number);
    holes[p] = (ca_hole){params[p].name, ca_text_string(&values[p])};
    written &= !values[p].failed;
  }
  bool rendered = written && ca_render_embedded(source, template, holes, count, error);
  for (int p = 0; p < count; p++) ca_text_free(&values[p]);
  return rendered;
}

bool ca_kernel_render(const ca_kernel *kernel, ca_source *source, ca_text *error) {
  prelude settings = prelude_of(kernel);
  ca_param flags[] = {{.name = "group", .number = settings.group},
                      {.name = "wide_index", .number = settings.wide_index},
                      {.name = "cpu_shaped", .number = settings.cpu_shaped},
                      {.name = "inline_ptx", .number = settings.inline_ptx},
                      {.name = "fp64", .number = settings.fp64}};
  return render_params(source, "prelude.cl", flags, CA_COUNT(flags), error) &&
         (!kernel->write_preamble ||
          kernel->write_preamble(kernel->preamble_recipe, kernel->preamble_size, source, error)) &&
         render_params(source, kernel->template, kernel->params, kernel->param_count, error);
}

static ca_status render_and_build(const ca_kernel *kernel, ca_hash key, cl_kernel *compiled) {
  ca_runtime *runtime = kernel->device->runtime;
  ca_source source = {.find_include = ca_embedded_find};
  ca_text error = {0};
  ca_status status;
  if (ca_kernel_render(kernel, &source, &error))
    status = ca_program_build(kernel->device, key, &source, compiled);
  else if (error.length)
    status = CA_FAIL(runtime, CA_BAD_INPUT, "%s", ca_text_message(&error));
  else
    status = CA_NO_HOST_MEMORY(runtime);
  ca_text_free(&error);
  ca_source_free(&source);
  return status;
}

// With these, (mul_hi(n, multiplier) + n) >> shift is n / length while n's top bit is clear.
static void describe_axis(int64_t length, int64_t stride, int bits, cl_ulong axis[4]) {
  int shift = ca_log2_up(length);
  unsigned __int128 excess = ((uint64_t)1 << shift) - length;
  axis[0] = length;
  axis[1] = (cl_ulong)((excess << bits) / length + 1);
  axis[2] = shift;
  axis[3] = stride;
}

static cl_int set_argument(cl_kernel compiled, int position, const ca_argument *argument,
                           bool wide) {
  if (argument->kind == CA_PLAIN_ARGUMENT)
    return clSetKernelArg(compiled, position, argument->size, argument->words);
  cl_ulong words[4] = {argument->words[0]};
  int count = argument->kind == CA_AXIS_ARGUMENT ? 4 : 1;
  if (count == 4) describe_axis(argument->words[0], argument->words[1], wide ? 64 : 32, words);
  if (wide) return clSetKernelArg(compiled, position, count * sizeof(cl_ulong), words);
  cl_uint narrow[4] = {words[0], words[1], words[2], words[3]};
  return clSetKernelArg(compiled, position, count * sizeof(cl_uint), narrow);
}

ca_status ca_kernel_launch(ca_kernel *kernel, int64_t groups) {
  ca_device *device = kernel->device;
  if (kernel->param_count > CA_MOST_PARAMS || kernel->argument_count > CA_MOST_ARGUMENTS)
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "%s has too many arguments", kernel->template);
  if (groups == 0) return CA_OK;
  if (kernel->unavailable) return ca_check_available(kernel->unavailable);
  ca_hash key = structural_key(kernel);
  cl_kernel compiled = ca_program_find(device, key);
  if (!compiled) CA_TRY(render_and_build(kernel, key, &compiled));
  cl_int code = CL_SUCCESS;
  for (int a = 0; a < kernel->argument_count && code == CL_SUCCESS; a++)
    code = set_argument(compiled, a, &kernel->arguments[a], kernel->wide_index);
  if (code == CL_SUCCESS && device->runtime->trace)
    return ca_trace_launch(kernel, key, compiled, groups);
  size_t local = kernel->group, global = groups * local;
  if (code == CL_SUCCESS)
    code = clEnqueueNDRangeKernel(device->queue, compiled, 1, NULL, &global, &local, 0, NULL, NULL);
  device->runtime->stats.launches++;
  return ca_device_enqueued(device, code, "launch a kernel");
}
