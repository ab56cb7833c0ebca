#include "template/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(ca_text *text, size_t extra) {
  if (text->failed) return false;
  if (text->capacity - text->length > extra) return true;
  size_t capacity = 2 * (text->length + extra) + 64;
  char *bytes = realloc(text->bytes, capacity);
  text->failed = bytes == NULL;
  if (text->failed) return false;
  text->bytes = bytes;
  text->capacity = capacity;
  return true;
}

void ca_text_append(ca_text *text, const char *bytes, size_t length) {
  if (!reserve(text, length)) return;
  memcpy(text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

void ca_text_add(ca_text *text, const char *string) {
  ca_text_append(text, string, strlen(string));
}

void ca_text_printf(ca_text *text, const char *format, ...) {
  va_list measuring, writing;
  va_start(measuring, format);
  va_copy(writing, measuring);
  int length = vsnprintf(NULL, 0, format, measuring);
  if (length >= 0 && reserve(text, (size_t)length))
    text->length += vsnprintf(text->bytes + text->length, (size_t)length + 1, format, writing);
  va_end(writing);
  va_end(measuring);
}

const char *ca_text_string(const ca_text *text) { return text->bytes ? text->bytes : ""; }

const char *ca_text_message(const ca_text *error) {
  return error->failed ? "not enough host memory" : ca_text_string(error);
}

void ca_text_free(ca_text *text) {
  free(text->bytes);
  *text = (ca_text){0};
}
