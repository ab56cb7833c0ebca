// A growable string. Running out of memory is sticky, so callers check once at the end.
#ifndef CA_TEMPLATE_TEXT_H
#define CA_TEMPLATE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ca_text {
  char *bytes;
  size_t length, capacity;
  bool failed;
} ca_text;

void ca_text_append(ca_text *text, const char *bytes, size_t length);
void ca_text_add(ca_text *text, const char *string);
// For names and integers only: printf's floats follow the locale.
void ca_text_printf(ca_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Always terminated, and never NULL.
const char *ca_text_string(const ca_text *text);
// For the text of an error, which may itself have found no memory.
const char *ca_text_message(const ca_text *error);
void ca_text_free(ca_text *text);

#endif
