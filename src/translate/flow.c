// Follows a function's jumps until its types settle, and then writes it out.
#include "translate/translator.h"

#include <stdio.h>
#include <string.h>

enum { MOST_INSTRUCTIONS = 1 << 15, MOST_VARIANTS = 1024, MOST_TYPES = 1 << 24 };
// Types may take as many rounds to settle as there are registers, so the steps have a limit too.
enum { MOST_STEPS = 1 << 25 };

// What is known on arriving at an instruction.
typedef struct ca_point {
  ca_type *types;
  int top;
  bool reached, changed, jumped_to;
} point;

ca_type ca_join(ca_translator *translator, ca_type a, ca_type b) {
  if (!a.may || !b.may) return a.may ? a : b;
  // A test can take the nil out again, so an object stays known beside one.
  const int named = CA_MAY_OBJECT | CA_MAY_STRING;
  bool a_is_named = a.may & named, b_is_named = b.may & named;
  ca_type kept = b_is_named && !a_is_named ? b : a;
  bool differ = a.which != b.which || (a_is_named && a.depth != b.depth);
  if (a_is_named == b_is_named && differ) kept = ca_plain(0);
  kept.may = a.may | b.may;
  kept.bounds = ca_join_bounds(translator, a, b);
  return kept;
}

// What grows around a loop might go on growing.
static void widen(ca_bounds *bounds, ca_bounds before) {
  ca_limits *limits = &bounds->limits;
  if (bounds->bits != before.bits) *bounds = (ca_bounds){0};
  if (memcmp(&limits->least, &before.limits.least, sizeof(ca_limit)) != 0)
    limits->least = (ca_limit){0};
  if (memcmp(&limits->most, &before.limits.most, sizeof(ca_limit)) != 0)
    limits->most = (ca_limit){0};
}

static void arrive(ca_frame *frame, int target) {
  if (target < 0 || target >= frame->prototype->code_count)
    ca_refuse_here(frame, "the bytecode jumps out of its function");
  if (frame->writing) return;
  point *point = &frame->points[target];
  point->changed |= !point->reached || frame->top > point->top;
  point->reached = true;
  point->top = (int)ca_max(point->top, frame->top);
  for (int r = 0; r < frame->width; r++) {
    ca_type joined = ca_join(frame->translator, point->types[r], frame->types[r]);
    if (target <= frame->pc && point->types[r].may & CA_MAY_INTEGER)
      widen(&joined.bounds, point->types[r].bounds);
    point->changed |= memcmp(&joined, &point->types[r], sizeof joined) != 0;
    point->types[r] = joined;
  }
  if (point->changed && target < frame->first_changed) frame->first_changed = target;
}

void ca_go_on(ca_frame *frame) { arrive(frame, frame->pc + 1); }

void ca_jump(ca_frame *frame, int target, const char *condition) {
  arrive(frame, target);
  frame->points[target].jumped_to = true;
  frame->translator->translation->loops |= target <= frame->pc;
  if (condition) ca_write(frame, "  if (%s)", condition);
  ca_write(frame, "  goto at%d;\n", target);
}

bool ca_is_jumped_to(const ca_frame *frame) { return frame->points[frame->pc].jumped_to; }

static bool interpret(ca_frame *frame, int pc) {
  frame->pc = pc;
  frame->at = ca_decode(frame->prototype->code[pc]);
  frame->top = frame->points[pc].top;
  memcpy(frame->types, frame->points[pc].types, frame->width * sizeof(ca_type));
  if (setjmp(frame->on_refusal)) return false;
  ca_translate_instruction(frame);
  return true;
}

static int register_of_input(const ca_frame *frame, int input) {
  int parameters = frame->prototype->parameter_count;
  return input < parameters ? input : frame->first_inherited + input - parameters;
}

// False if that takes too long.
static bool infer(ca_frame *frame) {
  point *start = frame->points;
  start->reached = start->changed = true;
  for (int r = 0; r < frame->width; r++) start->types[r] = ca_plain(CA_MAY_NIL);
  for (int i = 0; i < frame->variant->input_count; i++) {
    start->types[register_of_input(frame, i)] = frame->variant->inputs[i];
    frame->declared[register_of_input(frame, i)] = true;
  }
  while (frame->first_changed < frame->prototype->code_count) {
    int pc = frame->first_changed++;
    if (!frame->points[pc].changed) continue;
    frame->points[pc].changed = false;
    if ((frame->translator->step_count += frame->width) > MOST_STEPS) return false;
    interpret(frame, pc);
  }
  return true;
}

static bool write_function(ca_frame *frame) {
  frame->writing = true;
  ca_write(frame, "LUA_FUNCTION(f%d) {\n", frame->variant->number);
  for (int r = 0; r < frame->width; r++)
    if (frame->declared[r]) ca_write(frame, "  LUA_VALUE r%d = LUA(nil)();\n", r);
  for (int i = 0; i < frame->variant->input_count; i++)
    ca_write(frame, "  r%d = in[%d];\n", register_of_input(frame, i), i);
  for (int pc = 0; pc < frame->prototype->code_count; pc++) {
    if (!frame->points[pc].reached) continue;
    if (frame->points[pc].jumped_to) {
      ca_write_postponed(frame);
      ca_write(frame, "at%d:;\n", pc);
    }
    frame->variant->cost++;
    if (!interpret(frame, pc)) return false;
  }
  ca_write(frame, "}\n");
  return true;
}

static bool make_points(ca_frame *frame) {
  ca_arena *scratch = frame->translator->scratch;
  size_t count = frame->prototype->code_count;
  ca_type *types = ca_arena_take(scratch, count * frame->width, sizeof *types);
  frame->points = ca_arena_take(scratch, count, sizeof(point));
  if (!types || !frame->points) return false;
  for (size_t pc = 0; pc < count; pc++) frame->points[pc].types = types + pc * frame->width;
  return true;
}

// A function is written only once all that it calls is, so they can share one text.
static void translate(ca_frame *frame) {
  ca_translator *translator = frame->translator;
  ca_text *functions = &translator->translation->functions;
  translator->type_count += (int64_t)frame->prototype->code_count * frame->width;
  if (frame->prototype->code_count > MOST_INSTRUCTIONS || translator->type_count > MOST_TYPES ||
      frame->variant->number > MOST_VARIANTS || !make_points(frame) || !infer(frame)) {
    frame->variant->refusal = "the function is too large to compile";
    return;
  }
  size_t length = functions->length;
  if (write_function(frame)) return;
  frame->variant->refusal =
      ca_arena_copy(translator->scratch, frame->refusal, strlen(frame->refusal));
  if (functions->bytes) functions->bytes[functions->length = length] = '\0';
}

static const ca_prototype *prototype_of(ca_translator *translator, int function) {
  ca_translation *translation = translator->translation;
  ca_capture *capture = &translation->captures[function];
  const ca_found *found = &translator->host->found[function];
  if (capture->prototype) return capture->prototype;
  ca_prototype *read = ca_arena_take(&translation->arena, 1, sizeof *read);
  if (read &&
      ca_read_bytecode(&translation->arena, found->bytecode.bytes, found->bytecode.size, read))
    capture->prototype = read;
  return capture->prototype;
}

static const ca_typed_variant *add_variant(ca_translator *translator, const ca_frame *caller,
                                           ca_typed_variant wanted) {
  const ca_prototype *prototype = translator->translation->captures[wanted.function].prototype;
  size_t size = wanted.input_count * sizeof(ca_type);
  ca_typed_variant *variant = ca_arena_take(translator->scratch, 1, sizeof *variant + size);
  ca_frame *frame = ca_arena_take(translator->scratch, 1, sizeof *frame);
  if (!variant || !frame) return NULL;
  *variant = wanted;
  variant->inputs = memcpy(variant + 1, wanted.inputs, size);
  variant->number = translator->variant_count++;
  variant->next = translator->variants;
  translator->variants = variant;
  int own = (int)ca_max(prototype->register_count, prototype->parameter_count) + CA_MOST_VALUES;
  int inherited = wanted.input_count - prototype->parameter_count;
  *frame = (ca_frame){translator, caller, variant,
                      prototype,  own,    .width = own + inherited + CA_SPARE_REGISTERS};
  translate(frame);
  return translator->scratch->failed ? NULL : variant;
}

const ca_typed_variant *ca_variant_for(ca_translator *translator, const ca_frame *caller,
                                       int function, const ca_type *arguments, int count,
                                       const ca_inherited *inherited) {
  static const ca_typed_variant unreadable = {.refusal =
                                                  "the bytecode is not that of a 64-bit Lua 5.4"};
  const ca_prototype *prototype = prototype_of(translator, function);
  if (!prototype) return translator->translation->arena.failed ? NULL : &unreadable;
  ca_type inputs[CA_MOST_REGISTERS];
  int total = 0;
  for (; total < prototype->parameter_count; total++)
    inputs[total] = total < count ? arguments[total] : ca_plain(CA_MAY_NIL);
  for (int i = 0; i < inherited->count; i++) inputs[total++] = inherited->types[i];
  // Bounds would multiply the variants of a function that is called.
  for (int i = 0; i < total && caller; i++) inputs[i].bounds = (ca_bounds){0};
  for (const ca_typed_variant *known = translator->variants; known; known = known->next)
    if (known->function == function && known->input_count == total &&
        memcmp(known->inputs, inputs, total * sizeof *inputs) == 0)
      return known;
  return add_variant(
      translator, caller,
      (ca_typed_variant){.function = function, .inputs = inputs, .input_count = total});
}
