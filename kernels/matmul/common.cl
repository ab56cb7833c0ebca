// What the kernels of matrix products share.
#define LANES store_LANES

INLINE store_t multiply_add(store_t a, store_t b, store_t sum) {
#if store_KIND == KIND_REAL && CLANG_VECTORS
#pragma OPENCL FP_CONTRACT ON
  return a * b + sum; // PoCL's fma on wide vectors is a call
#elif store_KIND == KIND_REAL
  return fma(a, b, sum);
#else
  return store_fn(add)(sum, store_fn(multiply)(a, b));
#endif
}
