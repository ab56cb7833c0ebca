#include "translate/lookups.h"

#include "translate/bytecode.h"

#include <string.h>

static bool looks_up(const ca_prototype *function, ca_instruction at, const char *name) {
  if (at.op != OP_GETFIELD && at.op != OP_GETTABUP && !(at.op == OP_SELF && at.k)) return false;
  const ca_constant *key = &function->constants[at.c];
  return key->kind == CA_STRING_CONSTANT && strcmp(key->string, name) == 0;
}

static bool operates_on(ca_instruction at, int value) {
  if (at.op >= OP_ADD && at.op <= OP_SHR && at.c == value) return true;
  bool indexes = at.op == OP_GETTABLE || at.op == OP_GETI || at.op == OP_GETFIELD;
  return at.b == value && (indexes || (at.op >= OP_SELF && at.op <= OP_SHR) || at.op == OP_LEN);
}

// A callee's register is left alone while its arguments are worked out.
static bool is_called(const ca_prototype *function, int pc, int value) {
  for (; pc < function->code_count; pc++) {
    ca_instruction at = ca_decode(function->code[pc]);
    if (at.a == value && at.op != OP_JMP && at.op != OP_EXTRAARG)
      return at.op == OP_CALL || at.op == OP_TAILCALL;
  }
  return false;
}

static bool needs_field(const ca_prototype *function, int line, const char *name) {
  bool found = false;
  for (int pc = 0; function->lines && pc + 1 < function->code_count; pc++) {
    ca_instruction at = ca_decode(function->code[pc]);
    if (function->lines[pc] != line || !looks_up(function, at, name)) continue;
    if (!operates_on(ca_decode(function->code[pc + 1]), at.a) && !is_called(function, pc + 1, at.a))
      return false;
    found = true;
  }
  return found;
}

bool ca_line_needs_field(const char *bytecode, size_t size, int line, const char *name) {
  ca_arena arena = {0};
  ca_prototype function;
  bool needs =
      ca_read_bytecode(&arena, bytecode, size, &function) && needs_field(&function, line, name);
  ca_arena_free(&arena);
  return needs;
}
