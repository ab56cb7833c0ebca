// vkfft POINT_BYTES WIDTH HEIGHT BATCHES: reads complex points from stdin, and prints the median
// milliseconds of their transform on the first GPU. The plan and both buffers are made beforehand.
#define VKFFT_BACKEND 3 // OpenCL
#include <time.h>
#include <vkFFT.h>

enum { RUNS = 51, MOST_PLATFORMS = 16 };

static void check(int code, const char *action) {
  if (code == 0) return;
  fprintf(stderr, "vkfft: error %d: cannot %s\n", code, action);
  exit(1);
}

static void find_gpu(cl_platform_id *platform, cl_device_id *device) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count = 0;
  check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count), "list the platforms");
  cl_int code = CL_DEVICE_NOT_FOUND;
  for (cl_uint p = 0; p < count && p < MOST_PLATFORMS && code != CL_SUCCESS; p++)
    code = clGetDeviceIDs(*platform = platforms[p], CL_DEVICE_TYPE_GPU, 1, device, NULL);
  check(code, "find a GPU");
}

static cl_mem read_points(cl_context context, size_t size) {
  void *points = malloc(size);
  check(!points || fread(points, size, 1, stdin) != 1, "read the points");
  cl_int code;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, points, &code);
  free(points);
  check(code, "upload the points");
  return buffer;
}

static double milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_milliseconds(VkFFTApplication *plan, VkFFTLaunchParams *launch) {
  double times[RUNS];
  for (int run = 0; run < RUNS; run++) {
    double start = milliseconds_now();
    check(VkFFTAppend(plan, -1, launch), "launch");
    check(clFinish(*launch->commandQueue), "finish");
    times[run] = milliseconds_now() - start;
  }
  qsort(times, RUNS, sizeof *times, compare);
  return times[RUNS / 2];
}

int main(int argc, char **argv) {
  check(argc != 5, "run without POINT_BYTES WIDTH HEIGHT BATCHES");
  uint64_t given[4], size = 1;
  for (int a = 0; a < 4; a++) size *= given[a] = strtoull(argv[a + 1], NULL, 10);
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  find_gpu(&platform, &device);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem input = read_points(context, size), output = clCreateBuffer(context, 0, size, NULL, NULL);
  VkFFTConfiguration settings = {.FFTdim = given[2] > 1 ? 2 : 1,
                                 .size = {given[1], given[2], 1},
                                 .numberBatches = given[3],
                                 .doublePrecision = given[0] == 16,
                                 .platform = &platform,
                                 .device = &device,
                                 .context = &context,
                                 .isInputFormatted = 1,
                                 .inputBuffer = &input,
                                 .inputBufferSize = &size,
                                 .buffer = &output,
                                 .bufferSize = &size};
  static VkFFTApplication plan;
  check(initializeVkFFT(&plan, settings), "plan");
  VkFFTLaunchParams launch = {.commandQueue = &queue, .inputBuffer = &input, .buffer = &output};
  printf("%f\n", median_milliseconds(&plan, &launch));
}
