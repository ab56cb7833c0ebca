#include "template/source_map.h"

#include "template/excerpt.h"

#include <stdlib.h>
#include <string.h>

typedef struct span {
  size_t start, length; // in the source
  ca_template template;
  size_t origin; // in the template
  bool is_hole;
} span;

struct ca_source_map {
  size_t count, capacity;
  span spans[];
};

static bool reserve_span(ca_source *source) {
  size_t count = source->map ? source->map->count : 0;
  if (source->map && count < source->map->capacity) return true;
  size_t capacity = 2 * count + 64;
  struct ca_source_map *map = realloc(source->map, sizeof *map + capacity * sizeof(span));
  if (!map) return false;
  map->count = count;
  map->capacity = capacity;
  source->map = map;
  return true;
}

// Keeps one byte past the limit, which is enough to know that it was passed.
static void append(ca_source *source, const char *bytes, span piece) {
  piece.start = source->text.length;
  if (!piece.length || piece.start > CA_MAX_SOURCE_BYTES) return;
  size_t room = CA_MAX_SOURCE_BYTES + 1 - piece.start;
  if (piece.length > room) piece.length = room;
  source->text.failed |= !reserve_span(source);
  ca_text_append(&source->text, bytes, piece.length);
  if (!source->text.failed) source->map->spans[source->map->count++] = piece;
}

void ca_source_copy(ca_source *source, const ca_template *template, size_t start, size_t end) {
  append(source, template->text + start,
         (span){.length = end - start, .template = *template, .origin = start});
}

void ca_source_fill(ca_source *source, const ca_template *template, size_t offset,
                    const char *value) {
  append(source, value,
         (span){.length = strlen(value), .template = *template, .origin = offset, .is_hole = true});
}

void ca_source_end_line(ca_source *source) {
  ca_text *text = &source->text;
  if (text->length && text->bytes[text->length - 1] != '\n') ca_text_add(text, "\n");
}

void ca_source_append(ca_source *source, const ca_template *template) {
  ca_source_end_line(source);
  ca_source_copy(source, template, 0, template->length);
}

bool ca_source_check_size(const ca_source *source, ca_text *error) {
  if (source->text.failed)
    ca_text_add(error, "out of memory for a kernel's source");
  else if (source->text.length > CA_MAX_SOURCE_BYTES)
    ca_text_printf(error, "the source is longer than the limit of %d bytes", CA_MAX_SOURCE_BYTES);
  else
    return true;
  return false;
}

static ca_template rendered(const ca_source *source) {
  return (ca_template){"source", ca_text_string(&source->text), source->text.length};
}

// A span also owns the place just past its end, where a line break or the end of the text is.
static const span *find_span(const ca_source *source, size_t offset) {
  for (size_t i = source->map ? source->map->count : 0; i-- > 0;) {
    const span *piece = &source->map->spans[i];
    if (piece->start <= offset) return offset <= piece->start + piece->length ? piece : NULL;
  }
  return NULL;
}

void ca_source_add_place(const ca_source *source, size_t offset, ca_text *message) {
  const span *piece = find_span(source, offset);
  ca_template whole = rendered(source);
  if (piece) offset = piece->origin + (piece->is_hole ? 0 : offset - piece->start);
  ca_add_place(piece ? &piece->template : &whole, offset, message);
}

void ca_source_add_excerpt(const ca_source *source, size_t offset, ca_text *message) {
  const span *piece = find_span(source, offset);
  if (piece && piece->is_hole) {
    const char *hole = piece->template.text + piece->origin;
    ca_text_printf(message, " (in the value of %.*s})", (int)strcspn(hole, "}"), hole);
  }
  ca_template whole = rendered(source);
  ca_add_excerpt(&whole, offset, message);
}

void ca_source_free(ca_source *source) {
  ca_text_free(&source->text);
  free(source->map);
  source->map = NULL;
}
