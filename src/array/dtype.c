#include "array/dtype.h"

const ca_dtype_facts ca_dtypes[CA_DTYPE_COUNT] = {
    [CA_BOOL] = {"bool", "uchar", CA_BOOLEAN, 1, false},
    [CA_INT8] = {"int8", "char", CA_INTEGER, 1, true},
    [CA_INT16] = {"int16", "short", CA_INTEGER, 2, true},
    [CA_INT32] = {"int32", "int", CA_INTEGER, 4, true},
    [CA_INT64] = {"int64", "long", CA_INTEGER, 8, true},
    [CA_UINT8] = {"uint8", "uchar", CA_INTEGER, 1, false},
    [CA_UINT16] = {"uint16", "ushort", CA_INTEGER, 2, false},
    [CA_UINT32] = {"uint32", "uint", CA_INTEGER, 4, false},
    [CA_UINT64] = {"uint64", "ulong", CA_INTEGER, 8, false},
    [CA_FLOAT32] = {"float32", "float", CA_REAL, 4, true},
    [CA_FLOAT64] = {"float64", "double", CA_REAL, 8, true},
    [CA_COMPLEX64] = {"complex64", "float2", CA_COMPLEX, 8, true},
    [CA_COMPLEX128] = {"complex128", "double2", CA_COMPLEX, 16, true},
};

ca_dtype ca_dtype_integer(int size, bool is_signed) {
  return (is_signed ? CA_INT8 : CA_UINT8) + ca_log2_up(size);
}

ca_dtype ca_dtype_part(ca_dtype dtype) {
  return dtype == CA_COMPLEX64 ? CA_FLOAT32 : dtype == CA_COMPLEX128 ? CA_FLOAT64 : dtype;
}

ca_dtype ca_dtype_complex(ca_dtype real) {
  return ca_dtype_part(real) == CA_FLOAT64 ? CA_COMPLEX128 : CA_COMPLEX64;
}

ca_dtype ca_dtype_default(const ca_device *device, ca_kind kind) {
  if (kind == CA_BOOLEAN) return CA_BOOL;
  if (kind == CA_INTEGER) return CA_INT64;
  ca_dtype real = device->profile.fp64 ? CA_FLOAT64 : CA_FLOAT32;
  return kind == CA_REAL ? real : ca_dtype_complex(real);
}

ca_dtype ca_dtype_floating(const ca_device *device, ca_dtype dtype) {
  if (ca_dtype_kind(dtype) >= CA_REAL) return dtype;
  return ca_dtype_size(dtype) <= 2 ? CA_FLOAT32 : ca_dtype_default(device, CA_REAL);
}

static ca_dtype promote_integers(const ca_device *device, ca_dtype a, ca_dtype b) {
  if (ca_dtypes[a].is_signed == ca_dtypes[b].is_signed) return a > b ? a : b;
  ca_dtype with_sign = ca_dtypes[a].is_signed ? a : b, without = with_sign == a ? b : a;
  if (without == CA_UINT64) return ca_dtype_default(device, CA_REAL);
  return ca_dtype_integer((int)ca_max(ca_dtype_size(with_sign), 2L * ca_dtype_size(without)), true);
}

ca_dtype ca_dtype_promote(const ca_device *device, ca_dtype a, ca_dtype b) {
  if (a == b || b == CA_BOOL) return a;
  if (a == CA_BOOL) return b;
  ca_kind kind = ca_max(ca_dtype_kind(a), ca_dtype_kind(b));
  if (kind == CA_INTEGER) return promote_integers(device, a, b);
  ca_dtype real = ca_max(ca_dtype_part(ca_dtype_floating(device, a)),
                         ca_dtype_part(ca_dtype_floating(device, b)));
  return kind == CA_REAL ? real : ca_dtype_complex(real);
}

ca_dtype ca_dtype_promote_scalar(const ca_device *device, ca_dtype array, ca_kind scalar) {
  if (scalar <= ca_dtype_kind(array)) return array;
  if (ca_dtype_kind(array) == CA_REAL) return ca_dtype_complex(array);
  return ca_dtype_default(device, scalar);
}

ca_status ca_dtype_check(const ca_device *device, ca_dtype dtype) {
  if (device->profile.fp64 || ca_dtype_part(dtype) != CA_FLOAT64) return CA_OK;
  return CA_FAIL(device->runtime, CA_BAD_INPUT, "%s has no double precision: use %s instead of %s",
                 device->name, ca_dtype_name(dtype - 1), ca_dtype_name(dtype));
}
