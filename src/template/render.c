#include "template/template.h"

#include "template/excerpt.h"
#include "template/lexer.h"
#include "template/source_map.h"
#include "template/splice.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_NAME = 255 };

// A template that is being rendered. The lexer looks for its includes.
typedef struct frame {
  const ca_template *template;
  size_t rendered;
  char *spliced;
  ca_lexer lexer;
  size_t search_end; // no include starts past here
} frame;

typedef struct renderer {
  ca_source *source;
  const ca_hole *holes;
  size_t hole_count;
  frame frames[CA_MAX_INCLUDE_DEPTH + 1];
  size_t depth;
  ca_text *error;
} renderer;

typedef struct include {
  const ca_template *template; // NULL when there are no more
  size_t start, end;
} include;

static const char *find_value(const renderer *self, const char *name, size_t length) {
  for (size_t i = 0; i < self->hole_count; i++) {
    const ca_hole *hole = &self->holes[i];
    if (strncmp(hole->name, name, length) == 0 && !hole->name[length]) return hole->value;
  }
  return NULL;
}

// The length of the `${name}` at `at`, or 0 if it is something else.
static size_t hole_length(const char *at, size_t limit) {
  if (limit < 4 || at[1] != '{') return 0;
  size_t length = ca_name_length(at + 2, limit - 3);
  return length && at[2 + length] == '}' ? length + 3 : 0;
}

// `x-${n}` must not become `x--1`. Infinity is a quotient in brackets.
static void separate_signs(ca_text *text, const char *value) {
  bool is_negative = value[0] == '-' && value[1] && strchr("0123456789.(", value[1]);
  if (is_negative && text->length && text->bytes[text->length - 1] == '-') ca_text_add(text, " ");
}

static bool fill_hole(renderer *self, const ca_template *template, size_t offset, size_t length) {
  const char *hole = template->text + offset;
  const char *value = find_value(self, hole + 2, length - 3);
  if (!value) {
    ca_add_place(template, offset, self->error);
    ca_text_printf(self->error, ": unfilled hole %.*s", (int)length, hole);
    ca_add_excerpt(template, offset, self->error);
    return false;
  }
  separate_signs(&self->source->text, value);
  ca_source_fill(self->source, template, offset, value);
  return ca_source_check_size(self->source, self->error);
}

static bool render_up_to(renderer *self, frame *top, size_t end) {
  const char *text = top->template->text;
  for (const char *at = text + top->rendered; (at = memchr(at, '$', (size_t)(text + end - at)));
       at++) {
    size_t offset = (size_t)(at - text), length = hole_length(at, end - offset);
    if (!length) continue;
    ca_source_copy(self->source, top->template, top->rendered, offset);
    if (!fill_hole(self, top->template, offset, length)) return false;
    top->rendered = offset + length;
  }
  ca_source_copy(self->source, top->template, top->rendered, end);
  return ca_source_check_size(self->source, self->error);
}

static include read_include(const renderer *self, ca_lexer line) {
  ca_token hash = ca_lex(&line);
  if (hash.kind != '#') return (include){0};
  ca_token directive = ca_lex(&line);
  if (!ca_token_spells(&directive, "include")) return (include){0};
  ca_token quoted = ca_lex(&line);
  if (quoted.kind != CA_TOKEN_QUOTED || quoted.length > MAX_INCLUDE_NAME + 2) return (include){0};
  char name[MAX_INCLUDE_NAME + 1] = {0};
  memcpy(name, quoted.text + 1, quoted.length - 2);
  return (include){self->source->find_include(name), hash.offset, quoted.offset + quoted.length};
}

static include next_include(const renderer *self, frame *top) {
  while (top->spliced && top->lexer.cursor < top->spliced + top->search_end) {
    include found = read_include(self, top->lexer);
    for (ca_token token; token = ca_lex(&top->lexer), !ca_token_ends_line(&token);) continue;
    if (found.template) return found;
  }
  return (include){.start = top->template->length};
}

// Most templates include nothing or do so at the top, and the rest need not be lexed.
static size_t find_search_end(const ca_template *template) {
  const char *text = template->text, *end = text + template->length, *past = text;
  for (const char *at; (at = memmem(past, (size_t)(end - past), "include", 7));) past = at + 7;
  return (size_t)(past - text);
}

static bool enter(renderer *self, const ca_template *template) {
  frame *top = &self->frames[self->depth++];
  *top = (frame){.template = template};
  if (self->source->find_include && template->length <= CA_MAX_SOURCE_BYTES)
    top->search_end = find_search_end(template);
  if (!top->search_end) return true;
  top->spliced = ca_splice(template->text, template->length);
  top->lexer = (ca_lexer){top->spliced, top->spliced};
  self->source->text.failed |= !top->spliced;
  return ca_source_check_size(self->source, self->error);
}

static void leave(renderer *self) { free(self->frames[--self->depth].spliced); }

static bool step(renderer *self) {
  frame *top = &self->frames[self->depth - 1];
  include found = next_include(self, top);
  if (!render_up_to(self, top, found.start)) return false;
  if (!found.template) {
    leave(self);
    if (self->depth) ca_source_end_line(self->source);
    return true;
  }
  top->rendered = found.end;
  if (self->depth <= CA_MAX_INCLUDE_DEPTH) return enter(self, found.template);
  ca_add_place(top->template, found.start, self->error);
  ca_text_printf(self->error, ": #include is nested more than %d deep", CA_MAX_INCLUDE_DEPTH);
  ca_add_excerpt(top->template, found.start, self->error);
  return false;
}

bool ca_source_render(ca_source *source, const ca_template *template, const ca_hole *holes,
                      size_t hole_count, ca_text *error) {
  renderer self = {.source = source, .holes = holes, .hole_count = hole_count, .error = error};
  ca_source_end_line(source);
  bool ok = enter(&self, template);
  while (ok && self.depth) ok = step(&self);
  while (self.depth) leave(&self);
  return ok;
}
