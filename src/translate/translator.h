// What the stages of the translator share.
//
// Each instruction is interpreted over types until those of every register settle, and then once
// more to write its OpenCL C. A register becomes a variable of kernels/translate/values.cl.
#ifndef CA_TRANSLATE_TRANSLATOR_H
#define CA_TRANSLATE_TRANSLATOR_H

#include "translate/bytecode.h"
#include "translate/translation.h"

#include <setjmp.h>

// What a register may hold.
enum {
  CA_MAY_NIL = 1,
  CA_MAY_FALSE = 2,
  CA_MAY_TRUE = 4,
  CA_MAY_INTEGER = 8,
  CA_MAY_REAL = 16,
  CA_MAY_HUGE = 32,   // a float only because math.floor or its like found no integer for it
  CA_MAY_OBJECT = 64, // a table, an array or a function, which must be known while translating
  CA_MAY_STRING = 128,
  CA_MAY_BOOLEAN = CA_MAY_FALSE | CA_MAY_TRUE,
  CA_MAY_FALSY = CA_MAY_NIL | CA_MAY_FALSE,
  CA_MAY_FLOAT = CA_MAY_REAL | CA_MAY_HUGE,
  CA_MAY_NUMBER = CA_MAY_INTEGER | CA_MAY_FLOAT,
};

enum { CA_UNKNOWN = -1, CA_MOST_VALUES = 16, CA_MOST_INHERITED = 64, CA_SPARE_REGISTERS = 3 };
// A frame has Lua's registers, room for a call's results past them, and then those two kinds.
enum { CA_MOST_REGISTERS = 256 + CA_MOST_VALUES + CA_MOST_INHERITED + CA_SPARE_REGISTERS };

typedef struct ca_limits {
  ca_limit least, most;
} ca_limits;

// What is known of a value if it is an integer.
typedef struct ca_bounds {
  uint8_t bits;     // up to 32 that hold it with its sign, or 0
  bool natural;     // never negative; only with bits
  ca_limits limits; // the same
} ca_bounds;

typedef struct ca_type {
  uint8_t may;
  uint8_t depth; // the axes of an array that are indexed already; see also closures.c
  int16_t which; // the capture of an object or of a nil, a string's constant, or CA_UNKNOWN
  ca_bounds bounds;
} ca_type;

static inline ca_type ca_named(int may, int which) {
  return (ca_type){may, .which = (int16_t)which};
}
static inline ca_type ca_plain(int may) { return ca_named(may, CA_UNKNOWN); }
static inline bool ca_is_narrow(ca_type type) {
  return type.may == CA_MAY_INTEGER && type.bounds.bits;
}
static inline bool ca_only(int may, int allowed) { return !(may & ~allowed); }

// The outer variables that an inner function sees, and where its caller has them.
typedef struct ca_inherited {
  int count, registers[CA_MOST_INHERITED];
  ca_type types[CA_MOST_INHERITED];
} ca_inherited;

// A function for one list of argument types.
typedef struct ca_typed_variant {
  struct ca_typed_variant *next;
  int number, function;                     // the second is a capture
  ca_type *inputs, results[CA_MOST_VALUES]; // the parameters, and then what it inherits
  int input_count, result_count, cost;
  const char *refusal;
} ca_typed_variant;

typedef struct ca_translator {
  ca_translation *translation;
  ca_host *host;
  ca_arena *scratch;
  ca_typed_variant *variants;
  int variant_count;
  int64_t type_count, step_count; // of all frames, which bound the memory and the work
  int index_count;                // numbers the variables that hold indices
} ca_translator;

// A variable of type lua_index, and the failure to report if it is out of range.
typedef struct ca_index_check {
  int index, failure;
} ca_index_check;

enum { CA_MOST_POSTPONED = 32 };

// A variant that is being translated.
typedef struct ca_frame {
  ca_translator *translator;
  const struct ca_frame *caller;
  ca_typed_variant *variant;
  const ca_prototype *prototype;
  int first_inherited, width;
  struct ca_point *points;
  bool writing, declared[CA_MOST_REGISTERS];
  int pc, first_changed;
  int top; // after a call that keeps all its results, the register past them
  ca_instruction at;
  ca_type types[CA_MOST_REGISTERS];
  ca_index_check postponed[CA_MOST_POSTPONED];
  int postponed_count;
  jmp_buf on_refusal;
  char refusal[512];
} ca_frame;

#define CA_PRINTS(format_at) __attribute__((format(printf, format_at, format_at + 1)))

// flow.c
// Translates a function unless that is done. NULL if memory ran out; `caller` may be NULL.
const ca_typed_variant *ca_variant_for(ca_translator *translator, const ca_frame *caller,
                                       int function, const ca_type *arguments, int count,
                                       const ca_inherited *inherited);
void ca_go_on(ca_frame *frame);
// Jumps if the C `condition` holds, or always if that is NULL.
void ca_jump(ca_frame *frame, int target, const char *condition);
bool ca_is_jumped_to(const ca_frame *frame);
ca_type ca_join(ca_translator *translator, ca_type a, ca_type b);

// frame.c
// Ends this path. That is an error only if it still happens once the types have settled.
_Noreturn void ca_refuse_here(ca_frame *frame, const char *format, ...) CA_PRINTS(2);
void ca_write(ca_frame *frame, const char *format, ...) CA_PRINTS(2);
// Makes the kernel stop and report `message` if the C `condition` holds.
void ca_fail_if(ca_frame *frame, const char *condition, const char *message);
// The same for an index, but only before the next jump, label, store or other check. So the loads
// between are all under way at once, and share one branch.
void ca_postpone_check(ca_frame *frame, int index, ca_quantity axis, const char *message);
void ca_write_postponed(ca_frame *frame);
ca_label ca_format(const char *format, ...) CA_PRINTS(1);
ca_type ca_type_at(ca_frame *frame, int r);
void ca_set(ca_frame *frame, int r, ca_type type, const char *format, ...) CA_PRINTS(4);
void ca_move(ca_frame *frame, int to, int from);
const ca_constant *ca_constant_at(ca_frame *frame, int k);
void ca_set_constant(ca_frame *frame, int r, const ca_constant *constant);
// These put a value into a spare register, and return that.
int ca_spare_constant(ca_frame *frame, int k);
int ca_spare_integer(ca_frame *frame, int64_t value);
// These check an operand of `action`, now or else on the device. The first returns what it may be,
// and the second a register that holds it as an integer: its own, or spare number `spare`.
int ca_need_number(ca_frame *frame, int r, const char *action);
int ca_need_integer(ca_frame *frame, int r, int spare, const char *action);
// Returns the capture that the register certainly holds.
int ca_need_object(ca_frame *frame, int r, const char *action);

// bounds.c
ca_type ca_type_of_integer(int64_t value);
// These two must be small: see ca_is_small.
ca_type ca_type_of_quantity(ca_translation *translation, ca_quantity quantity, bool natural);
ca_type ca_type_of_position(ca_translation *translation, int axis);
ca_type ca_type_of_element(ca_dtype dtype);
// These two take integers.
ca_type ca_type_of_operation(ca_translator *translator, ca_opcode op, ca_type a, ca_type b);
ca_type ca_type_of_counter(ca_type start, ca_type limit, ca_type step);
ca_bounds ca_join_bounds(ca_translator *translator, ca_type a, ca_type b);
// Whether an integer dtype takes every integer of the type.
bool ca_integers_fit(ca_type type, ca_dtype dtype);
// The C for a register's integer, as an int if it fits one.
ca_label ca_integer_in(const ca_frame *frame, int r);
// Whether it has elements, its lengths are small, and an int reaches every element.
bool ca_is_small_array(const ca_array *array);

// limits.c
ca_limit ca_limit_of_constant(int64_t value);
ca_limit ca_limit_of_quantity(ca_translation *translation, ca_quantity quantity);
// For a result that does not wrap.
ca_limits ca_limits_of_operation(ca_translator *translator, ca_opcode op, ca_limits a, ca_limits b);
ca_limits ca_limits_of_counter(ca_limits start, ca_limits limit, ca_limits step);
ca_limits ca_join_limits(ca_translator *translator, ca_limits a, ca_limits b);
// Takes it that one integer plus `gap` is at most the other.
void ca_learn_order(const ca_translator *translator, ca_limits *low, int gap, ca_limits *high);
// Whether an index is from 1 to a small length.
bool ca_is_surely_within(ca_translator *translator, ca_limits index, ca_quantity length);
bool ca_assumptions_hold(const ca_translation *translation, const ca_host *host);

// captures.c
// Returns the capture at the end of a path, or the first one of the same object.
int ca_capture_at(ca_frame *frame, ca_path path);
void ca_set_captured(ca_frame *frame, int r, int capture);
ca_label ca_capture_name(const ca_translation *translation, int capture);

// closures.c
bool ca_is_inner(const ca_frame *frame, ca_type type);
void ca_set_upvalue(ca_frame *frame, int r, int number);
// For a call of the function in register `r`.
void ca_list_inherited(ca_frame *frame, int r, ca_inherited *inherited);

// Each of these translates the frame's instruction, but for going on to the next.
void ca_translate_arithmetic(ca_frame *frame); // arithmetic.c
void ca_translate_unary(ca_frame *frame);
void ca_translate_read(ca_frame *frame); // access.c
void ca_translate_write(ca_frame *frame);
void ca_translate_length(ca_frame *frame);
void ca_translate_closure(ca_frame *frame); // closures.c
void ca_translate_close(ca_frame *frame);
// And these say where it goes, too.
void ca_translate_comparison(ca_frame *frame); // branches.c
void ca_translate_test(ca_frame *frame);
void ca_translate_loop_start(ca_frame *frame);
void ca_translate_loop_step(ca_frame *frame);
void ca_translate_call(ca_frame *frame); // calls.c
void ca_translate_return(ca_frame *frame);
void ca_translate_instruction(ca_frame *frame); // instructions.c

// arithmetic.c: what integer arithmetic on these gives, where floats give floats.
int ca_arithmetic_result(int a, int b);
// math.c: calls with `count` arguments after register `r`, and returns how many results replace it.
int ca_call_math(ca_frame *frame, int position, int r, int count);

#endif
