// C's first steps of translation: trigraphs and line continuations.
#ifndef CA_TEMPLATE_SPLICE_H
#define CA_TEMPLATE_SPLICE_H

#include <stddef.h>

// Returns a terminated copy to free, or NULL. Blanks make up for the bytes that were taken out,
// so an offset into the copy is also one into `text`.
char *ca_splice(const char *text, size_t length);

#endif
