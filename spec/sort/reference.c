// Seeded keys, and a stable sort on the host to check the device's against.
#include <lauxlib.h>
#include <lua.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct layout {
  char kind; // the first letter of the dtype
  int size, parts;
} layout;

static layout check_layout(lua_State *L, int index) {
  const char *dtype = luaL_checkstring(L, index);
  int bits = dtype[0] == 'b' ? 8 : (int)strtol(dtype + strcspn(dtype, "0123456789"), NULL, 10);
  int parts = dtype[0] == 'c' ? 2 : 1;
  return (layout){dtype[0], bits / 8 / parts, parts};
}

static bool is_float(layout type) { return type.kind == 'f' || type.kind == 'c'; }

static uint64_t next_bits(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  uint64_t bits = (*state ^ *state >> 32) * 0xd6e8feb86659fd93u;
  return bits ^ bits >> 32;
}

static const char *const patterns[] = {"random",   "special", "few",    "constant", "sorted",
                                       "reversed", "skewed",  "narrow", NULL};
enum { RANDOM, SPECIAL, FEW, CONSTANT, SORTED, REVERSED, SKEWED, NARROW };

static int64_t draw_integer(int pattern, int width, int64_t i, int64_t count, uint64_t bits) {
  uint64_t top = (uint64_t)1 << (width - 1);
  const uint64_t specials[] = {0, 1, UINT64_MAX, top, top - 1, top + 1};
  switch (pattern) {
  case SPECIAL: return (int64_t)(bits % 8 < 6 ? specials[bits % 8] : bits >> 3);
  case FEW: return (int64_t)(bits % 5) * 37 - 74;
  case CONSTANT: return 77;
  case SORTED: return i - count / 2;
  case REVERSED: return count / 2 - i;
  case SKEWED: return (int64_t)(bits >> (64 - width) >> bits % width);
  case NARROW: return (int64_t)(bits % 2000 ? (bits >> 40) % 1000 << width / 4 : bits);
  default: return (int64_t)bits;
  }
}

static double draw_real(int pattern, int64_t i, int64_t count, uint64_t bits) {
  const double specials[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 0x1p-149, -0x1p-149, 1, -1};
  double even = (double)(int64_t)bits * 0x1p-63;
  if (pattern == RANDOM) return even * 100;
  if (pattern == SPECIAL) return bits % 13 < 10 ? specials[bits % 13] : even;
  if (pattern == SKEWED) return ldexp(even, (int)(bits % 200) - 100);
  return (double)draw_integer(pattern, 32, i, count, bits);
}

// keys(dtype, count, pattern, seed) gives their bytes.
static int keys(lua_State *L) {
  layout type = check_layout(L, 1);
  int64_t count = luaL_checkinteger(L, 2) * type.parts;
  int pattern = luaL_checkoption(L, 3, NULL, patterns);
  uint64_t state = luaL_checkinteger(L, 4);
  luaL_Buffer buffer;
  char *bytes = luaL_buffinitsize(L, &buffer, count * type.size);
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits = next_bits(&state);
    union {
      int64_t integer;
      float single;
      double real;
    } value = {draw_integer(pattern, 8 * type.size, i, count, bits)};
    if (type.kind == 'b') value.integer &= 1;
    if (is_float(type)) value.real = draw_real(pattern, i, count, bits);
    if (is_float(type) && type.size == 4) value.single = (float)value.real;
    memcpy(bytes + i * type.size, &value, type.size);
  }
  luaL_pushresultsize(&buffer, count * type.size);
  return 1;
}

typedef struct entry {
  int nans; // 2 for the real part, and 1 for the imaginary
  double parts[2];
  __int128 integer;
  int64_t place;
} entry;

// Descending order is the ascending order of the negated numbers.
static entry read_entry(layout type, const char *at, int sign, int64_t place) {
  entry read = {.place = place};
  for (int p = 0; p < type.parts && is_float(type); p++) {
    float single;
    memcpy(&single, at + (size_t)p * type.size, sizeof single);
    double real = single;
    if (type.size == 8) memcpy(&real, at + (size_t)p * type.size, sizeof real);
    read.nans += isnan(real) ? 2 - p : 0;
    read.parts[p] = isnan(real) ? 0 : sign * real;
  }
  if (is_float(type)) return read;
  memcpy(&read.integer, at, type.size);
  __int128 range = (__int128)1 << 8 * type.size;
  if (type.kind == 'i' && read.integer >= range / 2) read.integer -= range;
  read.integer *= sign;
  return read;
}

static int compare(const void *first, const void *second) {
  const entry *a = first, *b = second;
  if (a->nans != b->nans) return a->nans - b->nans;
  for (int p = 0; p < 2; p++)
    if (a->parts[p] != b->parts[p]) return a->parts[p] < b->parts[p] ? -1 : 1;
  if (a->integer != b->integer) return a->integer < b->integer ? -1 : 1;
  return a->place < b->place ? -1 : 1;
}

// sort(dtype, bytes, length, descending) gives the bytes of the sorted rows, and of their places.
static int sort(lua_State *L) {
  layout type = check_layout(L, 1);
  size_t total, size = (size_t)type.size * type.parts, length = luaL_checkinteger(L, 3);
  const char *bytes = luaL_checklstring(L, 2, &total);
  int sign = lua_toboolean(L, 4) ? -1 : 1;
  char *values = lua_newuserdatauv(L, total, 0);
  int64_t *places = lua_newuserdatauv(L, total / size * sizeof *places, 0);
  entry *entries = malloc(length * sizeof *entries + 1);
  if (!entries) return luaL_error(L, "out of memory");
  for (size_t first = 0; first < total / size; first += length) {
    for (size_t i = 0; i < length; i++)
      entries[i] = read_entry(type, bytes + (first + i) * size, sign, (int64_t)i);
    qsort(entries, length, sizeof *entries, compare);
    for (size_t i = 0; i < length; i++) {
      places[first + i] = entries[i].place + 1;
      memcpy(values + (first + i) * size, bytes + (first + entries[i].place) * size, size);
    }
  }
  free(entries);
  lua_pushlstring(L, values, total);
  lua_pushlstring(L, (const char *)places, total / size * sizeof *places);
  return 2;
}

int luaopen_spec_sort_reference(lua_State *L) {
  static const luaL_Reg functions[] = {{"keys", keys}, {"sort", sort}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
