// Remembers which template each piece of a source came from.
#ifndef CA_TEMPLATE_SOURCE_MAP_H
#define CA_TEMPLATE_SOURCE_MAP_H

#include "template/template.h"

// Appends the template's own text from `start` to `end`.
void ca_source_copy(ca_source *source, const ca_template *template, size_t start, size_t end);
// Appends the value of the hole that stands at `offset` in the template.
void ca_source_fill(ca_source *source, const ca_template *template, size_t offset,
                    const char *value);
void ca_source_end_line(ca_source *source);

// Refuses a source that is too long or that ran out of memory.
bool ca_source_check_size(const ca_source *source, ca_text *error);

// The place is in a template (for a hole's value, at the hole); the excerpt is the rendered line.
void ca_source_add_place(const ca_source *source, size_t offset, ca_text *message);
void ca_source_add_excerpt(const ca_source *source, size_t offset, ca_text *message);

#endif
