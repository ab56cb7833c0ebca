// Points at a place in a text, for an error message.
#ifndef CA_TEMPLATE_EXCERPT_H
#define CA_TEMPLATE_EXCERPT_H

#include "template/template.h"

// Appends "name:line:column". Both count from 1, and columns count bytes.
void ca_add_place(const ca_template *file, size_t offset, ca_text *message);

// Appends two new lines: the one that holds `offset`, shortened if it is long, and a caret.
void ca_add_excerpt(const ca_template *file, size_t offset, ca_text *message);

#endif
