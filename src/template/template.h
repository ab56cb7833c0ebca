// Renders templates into one program's source, and checks it before a driver sees it.
#ifndef CA_TEMPLATE_TEMPLATE_H
#define CA_TEMPLATE_TEMPLATE_H

#include "template/text.h"

enum {
  CA_MAX_SOURCE_BYTES = 16 << 20,
  CA_MAX_INCLUDE_DEPTH = 16,
  CA_MAX_CONDITIONAL_DEPTH = 128,
  CA_MAX_BRACKET_DEPTH = 256, // clang's own limit
};

typedef struct ca_template {
  const char *name;
  const char *text;
  size_t length;
} ca_template;

typedef struct ca_hole {
  const char *name;
  const char *value;
} ca_hole;

// Resolves `#include "name"`. A NULL result leaves the line for the driver.
typedef const ca_template *ca_template_finder(const char *name);

// Rendered text, and where each piece of it came from. Starts as {0}.
typedef struct ca_source {
  ca_text text;
  ca_template_finder *find_include; // optional
  const char *entry;                // the kernel to run, where there may be several
  struct ca_source_map *map;
} ca_source;

// Appends `template` with its `${name}` holes filled and its includes expanded. The template must
// outlive the source; the holes need not. On failure, appends the reason to `error`.
bool ca_source_render(ca_source *source, const ca_template *template, const ca_hole *holes,
                      size_t hole_count, ca_text *error);

// Appends `template` as it is, with no holes filled and no includes expanded.
void ca_source_append(ca_source *source, const ca_template *template);

// On failure, appends "template:line:column: reason", the line and a caret to `error`.
bool ca_source_validate(const ca_source *source, ca_text *error);

// Appends the distinct errors of a driver's build log, each at its template's line.
void ca_source_explain_log(const ca_source *source, const char *log, ca_text *explanation);

void ca_source_free(ca_source *source);

#endif
