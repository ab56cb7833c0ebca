// What translated functions share, whatever the precision of their floats.

// A value's tag. Those up to LUA_FALSE fail a test.
#define LUA_NIL 0
#define LUA_FALSE 1
#define LUA_TRUE 2
#define LUA_INTEGER 3
#define LUA_FLOAT 4

#define LUA_VALUE LUA(value)
#define LUA_RARELY(condition) __builtin_expect(condition, 0)
#define LUA_TAKE_REAL(value) (value).f
#define LUA_TAKE_INTEGER(value) LUA(saturated)(value)

// An index from 1 or from the end, with its position from 0, and the nearest one within the length.
typedef struct {
  long index, position, clamped;
  bool misses;
} lua_index;

// Without a branch, equal checks merge and leave their loops.
#define LUA_INDEX_AS(name, signed_t, unsigned_t)                                                   \
  INLINE lua_index name(signed_t index, signed_t length, bool natural) {                           \
    unsigned_t position = (unsigned_t)index + (!natural && index < 0 ? length : -1);               \
    unsigned_t last = length - 1;                                                                  \
    lua_index made = {index, position, position < last ? position : last,                          \
                      position >= (unsigned_t)length};                                             \
    return made;                                                                                   \
  }
LUA_INDEX_AS(lua_index_narrow, int, uint)
LUA_INDEX_AS(lua_index_wide, long, ulong)

#define LUA_MISS(at, failure) return scope->miss = at.index, failure

#define LUA_FUNCTION(name)                                                                         \
  INLINE int LUA_OWN(name)(LUA_OWN(scope) * scope, const LUA_VALUE *in, LUA_VALUE *out)

#define LUA_CALL(name, in, out)                                                                    \
  int failure = LUA_OWN(name)(scope, in, out);                                                     \
  if (LUA_RARELY(failure)) return failure

// The outermost function, whose missing arguments are nil. `out` has room for LUA_MOST_RESULTS.
#define LUA_MOST_RESULTS 16
#define LUA_ENTRY(given, parameters)                                                               \
  LUA_FUNCTION(run) {                                                                              \
    LUA_VALUE all[parameters + 1];                                                                 \
    UNROLL for (int p = 0; p < parameters; p++) all[p] = p < given ? in[p] : LUA(nil)();           \
    return LUA_OWN(f0)(scope, all, out);                                                           \
  }
