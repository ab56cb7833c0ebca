// Reads a function from Lua 5.4's binary chunk, which lua_dump writes.
#ifndef CA_TRANSLATE_BYTECODE_H
#define CA_TRANSLATE_BYTECODE_H

#include "translate/arena.h"

// clang-format off
typedef enum ca_opcode {
  OP_MOVE, OP_LOADI, OP_LOADF, OP_LOADK, OP_LOADKX, OP_LOADFALSE, OP_LFALSESKIP, OP_LOADTRUE,
  OP_LOADNIL, OP_GETUPVAL, OP_SETUPVAL, OP_GETTABUP, OP_GETTABLE, OP_GETI, OP_GETFIELD,
  OP_SETTABUP, OP_SETTABLE, OP_SETI, OP_SETFIELD, OP_NEWTABLE, OP_SELF,
  OP_ADDI, OP_ADDK, OP_SUBK, OP_MULK, OP_MODK, OP_POWK, OP_DIVK, OP_IDIVK, OP_BANDK, OP_BORK,
  OP_BXORK, OP_SHRI, OP_SHLI,
  OP_ADD, OP_SUB, OP_MUL, OP_MOD, OP_POW, OP_DIV, OP_IDIV, OP_BAND, OP_BOR, OP_BXOR, OP_SHL, OP_SHR,
  OP_MMBIN, OP_MMBINI, OP_MMBINK, OP_UNM, OP_BNOT, OP_NOT, OP_LEN, OP_CONCAT, OP_CLOSE, OP_TBC,
  OP_JMP, OP_EQ, OP_LT, OP_LE, OP_EQK, OP_EQI, OP_LTI, OP_LEI, OP_GTI, OP_GEI, OP_TEST, OP_TESTSET,
  OP_CALL, OP_TAILCALL, OP_RETURN, OP_RETURN0, OP_RETURN1, OP_FORLOOP, OP_FORPREP,
  OP_TFORPREP, OP_TFORCALL, OP_TFORLOOP, OP_SETLIST, OP_CLOSURE, OP_VARARG, OP_VARARGPREP,
  OP_EXTRAARG,
} ca_opcode;
// clang-format on

// Every way to read an instruction's operands, under Lua's own names.
typedef struct ca_instruction {
  ca_opcode op;
  int a, b, c, sb, sc, bx, sbx, ax, sj;
  bool k;
} ca_instruction;

typedef struct ca_constant {
  enum {
    CA_NIL_CONSTANT = 0,
    CA_FALSE_CONSTANT = 1,
    CA_TRUE_CONSTANT = 17,
    CA_INTEGER_CONSTANT = 3,
    CA_REAL_CONSTANT = 19,
    CA_STRING_CONSTANT = 4,
  } kind;
  int64_t integer;
  double real;
  const char *string;
} ca_constant;

// A register of the enclosing function, or one of its upvalues.
typedef struct ca_upvalue {
  uint8_t is_local, index, kind;
} ca_upvalue;

typedef struct ca_prototype {
  int first_line, parameter_count, register_count;
  int code_count, constant_count, upvalue_count, inner_count;
  uint32_t *code;
  ca_constant *constants;
  ca_upvalue *upvalues;
  struct ca_prototype *inner;
  // These are NULL without debug information.
  const char *source;
  int *lines;
  const char **upvalue_names;
} ca_prototype;

// False for another format, and when the arena fails.
bool ca_read_bytecode(ca_arena *arena, const char *bytes, size_t size, ca_prototype *prototype);
ca_instruction ca_decode(uint32_t word);
// "file.lua:12", as Lua's own errors start.
ca_label ca_place_of(const ca_prototype *prototype, int pc);

#endif
