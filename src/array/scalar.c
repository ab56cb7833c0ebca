#include "array/scalar.h"

#include <inttypes.h>
#include <math.h>

bool ca_integer_fits(int64_t value, ca_dtype dtype) {
  int bits = 8 * ca_dtype_size(dtype);
  if (!ca_dtypes[dtype].is_signed) return value >= 0 && (bits == 64 || value >> bits == 0);
  int64_t top = value >> (bits - 1);
  return top == 0 || top == -1;
}

static ca_status whole_part(ca_runtime *runtime, double real, ca_dtype dtype, int64_t *whole) {
  if (dtype == CA_UINT64 && real > -1 && real < 0x1p64)
    *whole = (int64_t)(uint64_t)real;
  else if (dtype != CA_UINT64 && real >= -0x1p63 && real < 0x1p63)
    *whole = (int64_t)real;
  else if (isfinite(real))
    return CA_FAIL(runtime, CA_BAD_INPUT, "%.0f does not fit in %s", real, ca_dtype_name(dtype));
  else
    return CA_FAIL(runtime, CA_BAD_INPUT, "%s does not fit in %s", isnan(real) ? "NaN" : "infinity",
                   ca_dtype_name(dtype));
  return CA_OK;
}

static ca_status store_integer(ca_runtime *runtime, const ca_scalar *scalar, ca_dtype dtype,
                               void *element) {
  int64_t value = scalar->integer;
  if (scalar->kind == CA_REAL) CA_TRY(whole_part(runtime, scalar->re, dtype, &value));
  if (dtype != CA_UINT64 && !ca_integer_fits(value, dtype))
    return CA_FAIL(runtime, CA_BAD_INPUT, "%" PRId64 " does not fit in %s", value,
                   ca_dtype_name(dtype));
  switch (ca_dtype_size(dtype)) {
  case 1: *(uint8_t *)element = value; break;
  case 2: *(uint16_t *)element = value; break;
  case 4: *(uint32_t *)element = value; break;
  default: *(int64_t *)element = value;
  }
  return CA_OK;
}

ca_status ca_scalar_store(ca_runtime *runtime, const ca_scalar *scalar, ca_dtype dtype,
                          void *element) {
  if (scalar->kind == CA_COMPLEX && dtype != CA_BOOL && ca_dtype_kind(dtype) != CA_COMPLEX)
    return CA_FAIL(runtime, CA_BAD_INPUT, "a complex number does not fit in %s: take its .re",
                   ca_dtype_name(dtype));
  double re = scalar->kind <= CA_INTEGER ? (double)scalar->integer : scalar->re;
  switch (dtype) {
  case CA_BOOL: *(uint8_t *)element = re != 0 || scalar->im != 0; break;
  case CA_COMPLEX64: ((float *)element)[1] = (float)scalar->im; // fall through
  case CA_FLOAT32: *(float *)element = (float)re; break;
  case CA_COMPLEX128: ((double *)element)[1] = scalar->im; // fall through
  case CA_FLOAT64: *(double *)element = re; break;
  default: return store_integer(runtime, scalar, dtype, element);
  }
  return CA_OK;
}

ca_scalar ca_scalar_load(ca_dtype dtype, const void *element) {
  const float *singles = element;
  const double *doubles = element;
  switch (dtype) {
  case CA_BOOL: return (ca_scalar){.kind = CA_BOOLEAN, .integer = *(const uint8_t *)element};
  case CA_INT8: return ca_integer_scalar(*(const int8_t *)element);
  case CA_INT16: return ca_integer_scalar(*(const int16_t *)element);
  case CA_INT32: return ca_integer_scalar(*(const int32_t *)element);
  case CA_UINT8: return ca_integer_scalar(*(const uint8_t *)element);
  case CA_UINT16: return ca_integer_scalar(*(const uint16_t *)element);
  case CA_UINT32: return ca_integer_scalar(*(const uint32_t *)element);
  case CA_FLOAT32: return ca_real_scalar(singles[0]);
  case CA_FLOAT64: return ca_real_scalar(doubles[0]);
  case CA_COMPLEX64: return (ca_scalar){.kind = CA_COMPLEX, .re = singles[0], .im = singles[1]};
  case CA_COMPLEX128: return (ca_scalar){.kind = CA_COMPLEX, .re = doubles[0], .im = doubles[1]};
  default: return ca_integer_scalar(*(const int64_t *)element);
  }
}
