// Sends each instruction to the file that translates it, or says why none can.
#include "translate/translator.h"

static const char *const refusals[OP_EXTRAARG + 1] = {
    [OP_SETUPVAL] = "assign to a captured variable (an upvalue): write into an array",
    [OP_SETTABUP] = "assign to a global or to a field: use a local, or write into an array",
    [OP_NEWTABLE] = "make a table: use locals, and index a matrix as m[i][j]",
    [OP_SETLIST] = "make a table",
    [OP_CONCAT] = "concatenate strings",
    [OP_TBC] = "close a variable",
    [OP_TFORPREP] = "run a generic 'for': use a numeric one",
    [OP_TFORCALL] = "run a generic 'for'",
    [OP_TFORLOOP] = "run a generic 'for'",
    [OP_VARARG] = "take variable arguments (...): name them",
};

static void load_constant(ca_frame *frame) {
  ca_instruction at = frame->at;
  ca_constant constant = {.kind = at.op == OP_LOADTRUE ? CA_TRUE_CONSTANT : CA_FALSE_CONSTANT};
  if (at.op == OP_LOADI) constant = (ca_constant){CA_INTEGER_CONSTANT, .integer = at.sbx};
  if (at.op == OP_LOADF) constant = (ca_constant){CA_REAL_CONSTANT, .real = at.sbx};
  if (at.op == OP_LOADNIL) constant.kind = CA_NIL_CONSTANT;
  if (at.op == OP_LOADKX && frame->pc + 1 < frame->prototype->code_count)
    at.bx = ca_decode(frame->prototype->code[frame->pc + 1]).ax;
  bool is_listed = at.op == OP_LOADK || at.op == OP_LOADKX;
  for (int r = at.a; r <= at.a + (at.op == OP_LOADNIL ? at.b : 0); r++)
    ca_set_constant(frame, r, is_listed ? ca_constant_at(frame, at.bx) : &constant);
}

// Returns false for an instruction that goes on to the next.
static bool translate_jump(ca_frame *frame) {
  if (frame->at.op >= OP_JMP || frame->at.op == OP_LFALSESKIP) ca_write_postponed(frame);
  switch (frame->at.op) {
  case OP_JMP: ca_jump(frame, frame->pc + 1 + frame->at.sj, NULL); break;
  case OP_LFALSESKIP: load_constant(frame), ca_jump(frame, frame->pc + 2, NULL); break;
  case OP_EQ ... OP_GEI: ca_translate_comparison(frame); break;
  case OP_TEST ... OP_TESTSET: ca_translate_test(frame); break;
  case OP_CALL ... OP_TAILCALL: ca_translate_call(frame); break;
  case OP_RETURN ... OP_RETURN1: ca_translate_return(frame); break;
  case OP_FORPREP: ca_translate_loop_start(frame); break;
  case OP_FORLOOP: ca_translate_loop_step(frame); break;
  default: return false;
  }
  return true;
}

void ca_translate_instruction(ca_frame *frame) {
  ca_instruction at = frame->at;
  if (at.op > OP_EXTRAARG) ca_refuse_here(frame, "the bytecode has an unknown instruction");
  if (refusals[at.op]) ca_refuse_here(frame, "a device can't %s", refusals[at.op]);
  if (translate_jump(frame)) return;
  switch (at.op) {
  case OP_MOVE: ca_move(frame, at.a, at.b); break;
  case OP_LOADI ... OP_LOADNIL: load_constant(frame); break;
  case OP_GETUPVAL:
  case OP_GETTABUP ... OP_GETFIELD:
  case OP_SELF: ca_translate_read(frame); break;
  case OP_SETTABLE ... OP_SETFIELD: ca_translate_write(frame); break;
  case OP_ADDI ... OP_SHR: ca_translate_arithmetic(frame); break;
  case OP_UNM ... OP_NOT: ca_translate_unary(frame); break;
  case OP_LEN: ca_translate_length(frame); break;
  case OP_CLOSURE: ca_translate_closure(frame); break;
  case OP_CLOSE: ca_translate_close(frame); break;
  default: break; // the rest serve metamethods and varargs
  }
  frame->top = 0;
  ca_go_on(frame);
}
