// Matrix products of floats on CLBlast.
#include "device/cache.h"
#include "device/runtime.h"
#include "device/shared_library.h"
#include "device/trace.h"
#include "fuse/evaluate.h"
#include "ops/matmul/engines.h"

#include <clblast_c.h>
#include <stdlib.h>

// clang-format off
#define CLBLAST_FUNCTIONS(X) \
  X(CLBlastSgemmStridedBatched) X(CLBlastDgemmStridedBatched) X(CLBlastCgemmStridedBatched) \
  X(CLBlastZgemmStridedBatched) X(CLBlastClearCache)
// clang-format on
CA_SHARED_LIBRARY(clblast, CLBLAST_FUNCTIONS, "libclblast1", "libclblast.so.1")

// Its kernels index with int, in copies that are padded to whole tiles. The batch is a launch's
// third dimension, which NVIDIA limits.
enum { LARGEST_TILE = 128, LARGEST_BATCH = 65535 };

// CLBlast's programs would keep a closed device's context alive.
static void release_library(void *library) {
  ((clblast *)library)->CLBlastClearCache();
  free(library);
}

static ca_status find_library(ca_device *device, clblast *library) {
  ca_hash key = ca_hash_add_string((ca_hash){0}, "CLBlast");
  clblast *kept = ca_cache_find(device, key);
  if (kept) return *library = *kept, CA_OK;
  CA_TRY(open_clblast(device->runtime, library));
  if (!(kept = malloc(sizeof *kept))) return CA_NO_HOST_MEMORY(device->runtime);
  *kept = *library;
  ca_cache_add(device, (ca_cached){key, kept, release_library, 0});
  return CA_OK;
}

ca_status ca_clblast_check(ca_device *device, ca_dtype dtype, const ca_product *product) {
  if (ca_dtype_kind(dtype) < CA_REAL)
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "CLBlast multiplies floats, not %s",
                   ca_dtype_name(dtype));
  double rows = (double)ca_round_up(product->rows, LARGEST_TILE),
         depth = (double)ca_round_up(product->depth, LARGEST_TILE),
         columns = (double)ca_round_up(product->columns, LARGEST_TILE);
  if (product->batch > LARGEST_BATCH ||
      (rows * depth + depth * columns + rows * columns) * (double)product->batch > INT32_MAX)
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "the product is too large for CLBlast");
  clblast library;
  return find_library(device, &library);
}

static CLBlastStatusCode enqueue(const clblast *library, const ca_product *p, cl_mem a, cl_mem b,
                                 const ca_storage *result) {
#define GEMM(letter, one, zero)                                                                    \
  library->CLBlast##letter##gemmStridedBatched(                                                    \
      CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, p->rows, p->columns,          \
      p->depth, one, a, 0, p->depth, p->a_step, b, 0, p->columns, p->b_step, zero,                 \
      result->buffer->memory, 0, p->columns, p->rows * p->columns, p->batch,                       \
      &result->device->queue, NULL)
  switch (result->dtype) {
  case CA_FLOAT32: return GEMM(S, 1, 0);
  case CA_FLOAT64: return GEMM(D, 1, 0);
  case CA_COMPLEX64: return GEMM(C, (cl_float2){{1}}, (cl_float2){{0}});
  default: return GEMM(Z, (cl_double2){{1}}, (cl_double2){{0}});
  }
#undef GEMM
}

static ca_status run(const ca_node *node, const ca_sink *sink) {
  const ca_storage *result = &sink->root->storage;
  clblast library;
  CA_SCOPED_ARRAY(a);
  CA_SCOPED_ARRAY(b);
  CA_TRY(ca_evaluate_whole(ca_node_input(node, 0), &a));
  CA_TRY(ca_evaluate_whole(ca_node_input(node, 1), &b));
  CA_TRY(find_library(result->device, &library));
  // The old contents are multiplied by zero, which would keep a NaN.
  CA_TRY(ca_buffer_zero(result->buffer, ca_storage_bytes(result)));
  CA_TRY(ca_trace_begin(result->device));
  CLBlastStatusCode code = enqueue(&library, node->recipe, ca_array_buffer(&a)->memory,
                                   ca_array_buffer(&b)->memory, result);
  result->device->runtime->stats.launches++;
  CA_TRY(ca_device_enqueued(result->device, code, "multiply matrices with CLBlast"));
  int64_t bytes = ca_storage_bytes(a.storage) + ca_storage_bytes(b.storage);
  return ca_trace_end(result->device, "CLBlast", bytes + ca_storage_bytes(result));
}

const ca_algorithm ca_clblast_product = {.run = run};
