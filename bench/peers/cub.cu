// cub JOB COUNT: reads COUNT floats from stdin, and prints the job's median time in milliseconds.
// Buffers are made beforehand and argsort's indices have 32 bits, so this is CUB at its best.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "cub: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <class T> static T *upload(const std::vector<T> &host) {
  T *device;
  check(cudaMalloc(&device, host.size() * sizeof(T)));
  check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

// `job(room, size)` only reports the size it needs when `room` is null.
template <class Job> static double median_milliseconds(Job job) {
  void *room = nullptr;
  size_t size = 0;
  check(job(room, size));
  check(cudaMalloc(&room, size));
  std::vector<double> times(21);
  for (double &time : times) {
    auto start = std::chrono::steady_clock::now();
    check(job(room, size));
    check(cudaDeviceSynchronize());
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

struct Positive {
  __device__ bool operator()(float x) const { return x > 0; }
};

int main(int argc, char **argv) {
  std::string job = argc == 3 ? argv[1] : "";
  int count = argc == 3 ? std::atoi(argv[2]) : 0;
  std::vector<float> keys(std::max(count, 0));
  if ((job != "sort" && job != "argsort" && job != "select") || count < 1 ||
      std::fread(keys.data(), sizeof(float), count, stdin) != keys.size()) {
    std::fprintf(stderr, "usage: cub sort|argsort|select COUNT <floats\n");
    return 2;
  }
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), 0);
  float *in = upload(keys), *out = upload(keys);
  int *places_in = upload(places), *places_out = upload(places);
  std::printf("%f\n", median_milliseconds([&](void *room, size_t &size) {
    if (job == "sort") return cub::DeviceRadixSort::SortKeys(room, size, in, out, count);
    if (job == "select") return cub::DeviceSelect::If(room, size, in, out, places_out, count, Positive());
    return cub::DeviceRadixSort::SortPairs(room, size, in, out, places_in, places_out, count);
  }));
}
