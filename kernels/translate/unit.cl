// A translated Lua function, with all that it needs. A program may hold several, in both
// precisions, and these macros stand for the latest:
//
//   LUA_PARAMETERS              what it captures, each with a comma before it
//   LUA_SCOPE(scope)            declares a scope from those parameters
//   LUA_OWN(run)(&scope, in, out)   calls it, and gives 0 or the number of a failure
#undef LUA
#undef LUA_OWN
#undef LUA_REAL
#undef LUA_BITS
#undef LUA_REAL_FN
#undef LUA_PARAMETERS
#undef LUA_SCOPE
#define LUA(name) lua_##name##_${dtype}
#define LUA_OWN(name) lua_##name##_${id}
#define LUA_REAL ${real}
#define LUA_BITS ${bits}
#define LUA_REAL_FN(name) name##_${dtype}x1
#define LUA_PARAMETERS ${parameters}
#define LUA_SCOPE(name) LUA_OWN(scope) name = {${values}0}

#undef LUA_LITERAL
#if LUA_BITS == 64
#define LUA_LITERAL(as_double, as_float) as_double
#else
#define LUA_LITERAL(as_double, as_float) as_float
#endif

#ifndef LUA_FUNCTION
#include "translate/common.cl"
#endif

#ifndef LUA_HAS_${dtype}
#define LUA_HAS_${dtype}
#include "translate/math.cl"
#endif

#ifndef LUA_HAS_${id}
#define LUA_HAS_${id}
typedef struct {
  ${fields} long miss; // an index that was out of range
} LUA_OWN(scope);

${functions}
#endif
