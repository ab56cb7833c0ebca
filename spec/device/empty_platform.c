// An OpenCL driver with one platform and no devices. As a Lua module it gives its own path.
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <lua.h>
#include <string.h>

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                                void *value, size_t *size) {
  (void)platform;
  const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                     : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 empty"
                                                    : "empty";
  if (size) *size = strlen(text) + 1;
  if (value && room > strlen(text)) memcpy(value, text, strlen(text) + 1);
  return CL_SUCCESS;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count) {
  (void)platform, (void)type, (void)room, (void)devices;
  if (count) *count = 0;
  return CL_DEVICE_NOT_FOUND;
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  static const cl_icd_dispatch table = {.clGetPlatformInfo = get_platform_info,
                                        .clGetDeviceIDs = get_devices};
  static const cl_icd_dispatch *platform = &table;
  if (platforms && room > 0) *platforms = (cl_platform_id)&platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return get_platforms;
  return strcmp(name, "clGetPlatformInfo") == 0 ? get_platform_info : NULL;
}

int luaopen_spec_device_empty_platform(lua_State *L) {
  Dl_info library;
  lua_pushstring(L, dladdr(get_platforms, &library) ? library.dli_fname : NULL);
  return 1;
}
