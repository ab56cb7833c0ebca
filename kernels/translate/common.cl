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

// An index that was out of range.
typedef struct {
  bool happened;
  long index, length;
} lua_miss;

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
