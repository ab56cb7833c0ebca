#include "template/excerpt.h"

#include <string.h>

enum { CONTEXT_BEFORE = 80, CONTEXT_AFTER = 40 };

static bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }
static bool breaks_line(char byte) { return byte == '\n' || byte == '\r'; }

void ca_add_place(const ca_template *file, size_t offset, ca_text *message) {
  size_t line = 1;
  const char *start = file->text, *place = file->text + offset;
  for (const char *end; (end = memchr(start, '\n', (size_t)(place - start))); line++)
    start = end + 1;
  ca_text_printf(message, "%s:%zu:%zu", file->name, line, (size_t)(place - start) + 1);
}

// Control characters would cut the message short or move the caret.
static void add_printable(const char *text, size_t start, size_t end, ca_text *message) {
  for (size_t i = start; i < end; i++)
    ca_text_append(message, (unsigned char)text[i] < ' ' ? " " : &text[i], 1);
}

void ca_add_excerpt(const ca_template *file, size_t offset, ca_text *message) {
  const char *text = file->text;
  size_t start = offset, end = offset;
  while (start && !breaks_line(text[start - 1]) && offset - start < CONTEXT_BEFORE) start--;
  while (end < file->length && !breaks_line(text[end]) && end - offset < CONTEXT_AFTER) end++;
  while (start < offset && continues_character(text[start])) start++;
  while (end > offset && end < file->length && continues_character(text[end])) end--;
  bool is_cut_before = start && !breaks_line(text[start - 1]);
  ca_text_add(message, is_cut_before ? "\n..." : "\n");
  add_printable(text, start, end, message);
  if (end < file->length && !breaks_line(text[end])) ca_text_add(message, "...");
  int indent = is_cut_before ? 3 : 0;
  for (size_t i = start; i < offset; i++) indent += !continues_character(text[i]);
  ca_text_printf(message, "\n%*s^", indent, "");
}
