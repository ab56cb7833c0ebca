#include "translate/bytecode.h"

#include <stdio.h>
#include <string.h>

enum { LONG_STRING = 20, ABSOLUTE_LINE = -128, SHOWN_SOURCE = 45 };

// Failure is sticky, and then every count reads as 0.
typedef struct reader {
  ca_arena *arena;
  const char *at, *end;
  bool failed;
} reader;

static const char *skip(reader *reader, size_t size) {
  reader->failed |= reader->arena->failed || size > (size_t)(reader->end - reader->at);
  if (reader->failed) return NULL;
  reader->at += size;
  return reader->at - size;
}

static void read_into(reader *reader, void *to, size_t size) {
  const char *bytes = skip(reader, size);
  if (bytes) memcpy(to, bytes, size);
}

static int read_byte(reader *reader) {
  uint8_t byte = 0;
  read_into(reader, &byte, 1);
  return byte;
}

// Seven bits a byte, the highest first; the last byte has its top bit set.
static int read_number(reader *reader) {
  int number = 0, byte = 0;
  while (!(byte & 0x80) && !(reader->failed |= number >> 24 != 0)) {
    byte = read_byte(reader);
    number = number << 7 | (byte & 0x7f);
  }
  return reader->failed ? 0 : number;
}

static void *read_list(reader *reader, int *count, size_t size) {
  *count = read_number(reader);
  void *list = ca_arena_take(reader->arena, *count, size);
  if (!list) *count = 0;
  return list;
}

static const char *read_string(reader *reader) {
  int size = read_number(reader);
  const char *bytes = size ? skip(reader, size - 1) : NULL;
  return bytes ? ca_arena_copy(reader->arena, bytes, size - 1) : NULL;
}

static void read_constant(reader *reader, ca_constant *constant) {
  int kind = read_byte(reader);
  constant->kind = kind == LONG_STRING ? CA_STRING_CONSTANT : kind;
  if (kind == CA_INTEGER_CONSTANT) read_into(reader, &constant->integer, sizeof(int64_t));
  if (kind == CA_REAL_CONSTANT) read_into(reader, &constant->real, sizeof(double));
  if (constant->kind == CA_STRING_CONSTANT) constant->string = read_string(reader);
}

// Each instruction has a step from the line before, or a mark that its line is listed after them.
static void read_lines(reader *reader, ca_prototype *prototype) {
  int count, *lines = read_list(reader, &count, sizeof *lines), line = prototype->first_line;
  const int8_t *steps = (const int8_t *)skip(reader, count);
  for (int listed = read_number(reader); listed > 0; listed--) {
    int pc = read_number(reader), absolute = read_number(reader);
    if (pc < count) lines[pc] = absolute;
  }
  for (int pc = 0; steps && pc < count; pc++)
    lines[pc] = line = steps[pc] == ABSOLUTE_LINE ? lines[pc] : line + steps[pc];
  if (count == prototype->code_count) prototype->lines = lines;
}

static void read_names(reader *reader, ca_prototype *prototype) {
  for (int locals = read_number(reader); locals > 0; locals--)
    read_string(reader), read_number(reader), read_number(reader);
  int count;
  const char **names = read_list(reader, &count, sizeof *names);
  for (int u = 0; u < count; u++) names[u] = read_string(reader);
  if (count == prototype->upvalue_count) prototype->upvalue_names = names;
}

// Lua's own loader has bounded the nesting.
static void read_function(reader *reader, const char *outer_source, ca_prototype *prototype) {
  const char *source = read_string(reader);
  *prototype = (ca_prototype){.source = source ? source : outer_source};
  prototype->first_line = read_number(reader);
  read_number(reader); // the last line
  prototype->parameter_count = read_byte(reader);
  read_byte(reader); // whether it takes `...`
  prototype->register_count = read_byte(reader);
  prototype->code = read_list(reader, &prototype->code_count, sizeof(uint32_t));
  read_into(reader, prototype->code, prototype->code_count * sizeof(uint32_t));
  prototype->constants = read_list(reader, &prototype->constant_count, sizeof(ca_constant));
  for (int k = 0; k < prototype->constant_count; k++)
    read_constant(reader, &prototype->constants[k]);
  prototype->upvalues = read_list(reader, &prototype->upvalue_count, sizeof(ca_upvalue));
  read_into(reader, prototype->upvalues, prototype->upvalue_count * sizeof(ca_upvalue));
  prototype->inner = read_list(reader, &prototype->inner_count, sizeof *prototype);
  for (int f = 0; f < prototype->inner_count; f++)
    read_function(reader, prototype->source, &prototype->inner[f]);
  read_lines(reader, prototype);
  read_names(reader, prototype);
  reader->failed |= prototype->code_count == 0;
}

bool ca_read_bytecode(ca_arena *arena, const char *bytes, size_t size, ca_prototype *prototype) {
  // The version and format, a check of the transfer, and the sizes of instructions and numbers.
  static const char header[] = "\x1bLua\x54\x00\x19\x93\r\n\x1a\n\x04\x08\x08";
  reader reader = {arena, bytes, bytes + size, false};
  const char *given = skip(&reader, sizeof header - 1);
  if (!given || memcmp(given, header, sizeof header - 1) != 0) return false;
  skip(&reader, 8 + 8 + 1); // a sample of each kind of number, and the count of upvalues
  read_function(&reader, NULL, prototype);
  return !reader.failed && !arena->failed;
}

ca_instruction ca_decode(uint32_t word) {
  int b = (int)(word >> 16 & 0xff), c = (int)(word >> 24), bx = (int)(word >> 15);
  int ax = (int)(word >> 7);
  return (ca_instruction){.op = word & 0x7f,
                          .a = ax & 0xff,
                          .b = b,
                          .c = c,
                          .sb = b - 0x7f,
                          .sc = c - 0x7f,
                          .bx = bx,
                          .sbx = bx - 0xffff,
                          .ax = ax,
                          .sj = ax - 0xffffff,
                          .k = bx & 1};
}

ca_label ca_place_of(const ca_prototype *prototype, int pc) {
  ca_label place;
  const char *source = prototype->source ? prototype->source : "=?";
  size_t length = strlen(source), room = sizeof place.text - 16;
  int shown = (int)ca_min((int64_t)strcspn(source, "\n"), SHOWN_SOURCE);
  if (!prototype->lines)
    snprintf(place.text, sizeof place.text, "instruction %d of the stripped function from line %d",
             pc + 1, prototype->first_line);
  else if (*source == '@' || *source == '=')
    snprintf(place.text, sizeof place.text, "%s:%d", source + (length > room ? length - room : 1),
             prototype->lines[pc]);
  else
    snprintf(place.text, sizeof place.text, "[string \"%.*s%s\"]:%d", shown, source,
             source[shown] ? "..." : "", prototype->lines[pc]);
  return place;
}
