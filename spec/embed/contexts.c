// One context of the host's that spans several devices, and a sub-device. Needs two PoCL devices.
#include "spec/embed/host.h"

static void double_on(lua_State *L, cl_context context, cl_device_id device, const char *checks) {
  opencl own = {device, context, clCreateCommandQueue(context, device, 0, NULL)};
  OK(L, clarray_adopt(L, own.queue));
  float values[] = {1, 2, 3};
  cl_mem memory = new_buffer(own, CL_MEM_READ_ONLY, values, sizeof values);
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, 3);
  OK(L, clarray_lend_buffer(L, memory, &layout, NULL, NULL));
  clReleaseMemObject(memory);
  clReleaseCommandQueue(own.queue);
  lua_setglobal(L, "x");
  RUN(L, "assert(x.device == ca.device()) same(x * 2, '2 4 6')");
  RUN(L, checks);
}

int main(void) {
  opencl chosen = open_opencl();
  cl_platform_id platform = NULL;
  cl_device_id devices[2], part = NULL;
  cl_uint count = 0;
  clGetDeviceInfo(chosen.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  CHECK(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &count) && count == 2);
  cl_context both = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
  lua_State *L = open_state();
  RUN(L, "listed = #ca.devices()");
  double_on(L, both, devices[1], "second = ca.device().index");
  double_on(L, both, devices[0],
            "assert(ca.device().index == second - 1 and #ca.devices() == listed)");

  cl_device_partition_property one_core[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
  CHECK(clCreateSubDevices(devices[0], one_core, 1, &part, NULL) == CL_SUCCESS);
  cl_context small = clCreateContext(NULL, 1, &part, NULL, NULL, NULL);
  double_on(L, small, part,
            "assert(ca.device().index == listed + 1 and ca.tune().compute_units == 1)");
  lua_close(L);
  clReleaseContext(small);
  clReleaseContext(both);
  close_opencl(chosen);
}
