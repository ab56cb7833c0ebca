#include "device/program.h"

#include "device/cxx_clash.h"
#include "device/disk_cache.h"
#include "device/fork.h"
#include "device/interrupts.h"
#include "device/runtime.h"

#include <stdlib.h>
#include <string.h>

// The table is emptied when half full, which bounds memory; the disk cache refills it cheaply.
enum { SLOTS = 2048, BUILDS_BETWEEN_PRUNES = 64 };

typedef struct slot {
  ca_hash key;
  cl_kernel kernel;
} slot;

struct ca_programs {
  slot slots[SLOTS];
  int count;
};

static slot *find_slot(struct ca_programs *programs, ca_hash key) {
  uint64_t at = key.low % SLOTS;
  while (programs->slots[at].kernel && !ca_hash_equal(programs->slots[at].key, key))
    at = (at + 1) % SLOTS;
  return &programs->slots[at];
}

cl_kernel ca_program_find(ca_device *device, ca_hash key) {
  return device->programs ? find_slot(device->programs, key)->kernel : NULL;
}

void ca_programs_free(ca_device *device) {
  if (!device->programs) return;
  for (int at = 0; at < SLOTS; at++)
    if (device->programs->slots[at].kernel) clReleaseKernel(device->programs->slots[at].kernel);
  free(device->programs);
  device->programs = NULL;
}

// Warnings are off because some compilers count them on stderr.
static const char *build_options(const ca_device *device) {
  return device->rounds_division ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                 : "-cl-std=CL1.2 -w";
}

static ca_hash disk_key(const ca_device *device, const ca_source *source) {
  const char *parts[] = {ca_text_string(&source->text), build_options(device), device->name,
                         device->platform_name, device->driver};
  ca_hash key = {0};
  for (int p = 0; p < CA_COUNT(parts); p++) key = ca_hash_add_string(key, parts[p]);
  return key;
}

static cl_int build(const ca_device *device, cl_program program, const char *entry,
                    cl_kernel *kernel) {
  cl_int code = clBuildProgram(program, 1, &device->id, build_options(device), NULL, NULL);
  if (code != CL_SUCCESS) return code;
  if (!entry) return clCreateKernelsInProgram(program, 1, kernel, NULL);
  *kernel = clCreateKernel(program, entry, &code);
  return code;
}

static bool load_binary(const ca_device *device, ca_hash key, const char *entry,
                        cl_kernel *kernel) {
  size_t size = 0;
  unsigned char *bytes = ca_disk_cache_read(key, &size);
  if (!bytes) return false;
  const unsigned char *binary = bytes;
  cl_program program =
      clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, NULL);
  free(bytes);
  if (!program) return false;
  cl_int code = build(device, program, entry, kernel);
  clReleaseProgram(program);
  return code == CL_SUCCESS;
}

static void save_binary(const ca_device *device, cl_program program, ca_hash key) {
  CA_HOLD_INTERRUPTS;
  size_t size = 0;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS)
    return;
  unsigned char *bytes = size ? malloc(size) : NULL;
  if (bytes &&
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL) == CL_SUCCESS)
    ca_disk_cache_write(key, bytes, size);
  free(bytes);
  if (device->runtime->stats.builds % BUILDS_BETWEEN_PRUNES == 1) ca_disk_cache_prune();
}

static ca_status report_log(const ca_device *device, cl_program program, const ca_source *source) {
  size_t size = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (!log) return CA_NO_HOST_MEMORY(device->runtime);
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  ca_text errors = {0};
  ca_source_explain_log(source, log, &errors);
  ca_set_message(device->runtime, "%s could not build a kernel:\n%s", device->name,
                 ca_text_message(&errors));
  ca_text_free(&errors);
  free(log);
  return CA_DEVICE_FAILED;
}

static ca_status validate(ca_runtime *runtime, const ca_source *source) {
  ca_text error = {0};
  bool valid = ca_source_validate(source, &error);
  if (!valid) ca_set_message(runtime, "%s", ca_text_message(&error));
  ca_text_free(&error);
  return valid ? CA_OK : CA_BAD_INPUT;
}

static ca_status compile(ca_device *device, const ca_source *source, ca_hash key,
                         cl_kernel *kernel) {
  CA_TRY(validate(device->runtime, source));
  // A clash of C++ libraries crashes PoCL's and Mesa's compilers, and spares these two.
  if (!strstr(device->platform_name, "NVIDIA") && !strstr(device->platform_name, "Intel"))
    CA_TRY(ca_check_cxx_library(device->runtime, "the driver's compiler"));
  const char *text = ca_text_string(&source->text);
  cl_int code;
  cl_program program = clCreateProgramWithSource(device->context, 1, &text, NULL, &code);
  CA_TRY(ca_check_cl(device->runtime, code, "take a kernel's source"));
  device->runtime->stats.builds++;
  code = build(device, program, source->entry, kernel);
  ca_status status = code == CL_BUILD_PROGRAM_FAILURE
                         ? report_log(device, program, source)
                         : ca_check_cl(device->runtime, code, "build a kernel");
  if (status == CA_OK) save_binary(device, program, key);
  clReleaseProgram(program);
  return status;
}

ca_status ca_program_build(ca_device *device, ca_hash key, const ca_source *source,
                           cl_kernel *kernel) {
  CA_TRY(ca_check_not_forked(device->runtime));
  if (device->programs && device->programs->count >= SLOTS / 2) ca_programs_free(device);
  if (!device->programs) device->programs = calloc(1, sizeof *device->programs);
  if (!device->programs) return CA_NO_HOST_MEMORY(device->runtime);
  ca_hash stored = disk_key(device, source);
  if (!load_binary(device, stored, source->entry, kernel))
    CA_TRY(compile(device, source, stored, kernel));
  *find_slot(device->programs, key) = (slot){key, *kernel};
  device->programs->count++;
  device->runtime->stats.programs++;
  return CA_OK;
}
