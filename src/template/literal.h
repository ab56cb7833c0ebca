// The one way for numbers to enter OpenCL source: exact, and the same in every locale.
#ifndef CA_TEMPLATE_LITERAL_H
#define CA_TEMPLATE_LITERAL_H

#include "template/text.h"

#include <stdint.h>

// Such as `-0x1.8p+1f`, or `(1.0f / 0)` for infinity.
void ca_text_float(ca_text *text, float value);
// Such as `-0x1.8p+1` and `(double)(0.0f / 0)`.
void ca_text_double(ca_text *text, double value);
// Decimal and without a suffix, so that it also serves in `#if`, `#pragma` and names.
void ca_text_integer(ca_text *text, int64_t value);

typedef enum ca_table_type { CA_TABLE_FLOAT, CA_TABLE_DOUBLE } ca_table_type;

typedef struct ca_table {
  const char *name;
  ca_table_type type;
  size_t width; // 1 for scalars, or that of a vector type
  size_t count;
  const void *values; // count * width numbers of the host type that matches `type`
} ca_table;

// Appends `constant float2 name[count] = {...};` after checking it against its own declaration.
// On failure, appends the reason to `error`.
bool ca_text_table(ca_text *text, const ca_table *table, ca_text *error);

#endif
