// FFTW in long double, as the reference for transforms. Values are strings of complex long doubles.
// Links: -lfftw3l
#include <complex.h>
#include <fftw3.h>
#include <lauxlib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef long double complex value;

static value value_at(const char *values, size_t position) {
  value found;
  memcpy(&found, values + position * sizeof found, sizeof found);
  return found;
}

static int return_values(lua_State *L, const value *values, size_t count) {
  lua_pushlstring(L, (const char *)values, count * sizeof *values);
  return 1;
}

// Memory that lasts as long as the call, aligned for long doubles.
static value *scratch(lua_State *L, size_t count) {
  char *bytes = lua_newuserdatauv(L, (count + 1) * sizeof(value), 0);
  return memset(bytes + -(uintptr_t)bytes % _Alignof(value), 0, count * sizeof(value));
}

// noise(count, seed): the bytes of float32 numbers, uniform from -1 to 1.
static int noise(lua_State *L) {
  size_t count = luaL_checkinteger(L, 1);
  uint64_t state = luaL_checkinteger(L, 2);
  float *numbers = lua_newuserdatauv(L, count * sizeof(float), 0);
  for (size_t i = 0; i < count; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    numbers[i] = (float)(int32_t)(state >> 32) / 0x1p31f;
  }
  lua_pushlstring(L, (const char *)numbers, count * sizeof(float));
  return 1;
}

// load(bytes, dtype)
static int load(lua_State *L) {
  static const char *const dtypes[] = {"float32", "float64", "complex64", "complex128", NULL};
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  int dtype = luaL_checkoption(L, 2, NULL, dtypes), parts = dtype / 2 + 1;
  size_t numbers = size / (dtype % 2 ? sizeof(double) : sizeof(float));
  value *values = scratch(L, numbers / parts);
  for (size_t i = 0; i < numbers; i++)
    ((long double *)&values[i / parts])[i % parts] =
        dtype % 2 ? ((const double *)bytes)[i] : ((const float *)bytes)[i];
  return return_values(L, values, numbers / parts);
}

// transform(values, name, outer, given, inner, n, scale): along the middle of {outer, given,
// inner}.
static int transform(lua_State *L) {
  enum { FFT, IFFT, RFFT, IRFFT };
  const char *values = luaL_checkstring(L, 1);
  int kind = luaL_checkoption(L, 2, NULL, (const char *[]){"fft", "ifft", "rfft", "irfft", NULL});
  size_t outer = lua_tointeger(L, 3), given = lua_tointeger(L, 4), inner = lua_tointeger(L, 5);
  size_t n = lua_tointeger(L, 6), bins = n / 2 + 1;
  size_t taken = kind == IRFFT ? bins : n, kept = kind == RFFT ? bins : n;
  long double scale = luaL_checknumber(L, 7);
  value *in = scratch(L, n), *out = scratch(L, n), *result = scratch(L, outer * kept * inner);
  fftwl_plan plan = kind == IRFFT
                        ? fftwl_plan_dft_c2r_1d((int)n, in, (long double *)out, FFTW_ESTIMATE)
                        : fftwl_plan_dft_1d((int)n, in, out, kind == IFFT ? 1 : -1, FFTW_ESTIMATE);
  for (size_t line = 0; line < outer * inner; line++) {
    size_t o = line / inner, i = line % inner;
    for (size_t j = 0; j < taken; j++)
      in[j] = j < given ? value_at(values, (o * given + j) * inner + i) : 0;
    fftwl_execute(plan);
    for (size_t k = 0; k < kept; k++)
      result[(o * kept + k) * inner + i] =
          scale * (kind == IRFFT ? ((long double *)out)[k] : out[k]);
  }
  fftwl_destroy_plan(plan);
  return return_values(L, result, outer * kept * inner);
}

// error(expected, actual): the relative L2 error.
static int relative_error(lua_State *L) {
  size_t size, actual_size;
  const char *expected = luaL_checklstring(L, 1, &size);
  const char *actual = luaL_checklstring(L, 2, &actual_size);
  luaL_argcheck(L, size == actual_size, 2, "the sizes differ");
  long double wrong = 0, whole = 0;
  for (size_t i = 0; i < size / sizeof(value); i++) {
    value right = value_at(expected, i), miss = value_at(actual, i) - right;
    wrong += creall(miss * conjl(miss));
    whole += creall(right * conjl(right));
  }
  lua_pushnumber(L, wrong == 0 ? 0 : (double)sqrtl(wrong / whole));
  return 1;
}

int luaopen_spec_fft_fftw(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"noise", noise}, {"load", load}, {"transform", transform}, {"error", relative_error}, {0}};
  luaL_newlib(L, functions);
  return 1;
}
