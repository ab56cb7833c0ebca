#include "template/literal.h"

#include "template/template.h"

#include <inttypes.h>
#include <math.h>

enum { FRACTION_DIGITS = 13, NUMBERS_A_LINE = 4 };

// printf's %a would take its decimal point from the locale.
static void add_hexadecimal(ca_text *text, double magnitude) {
  int exponent;
  uint64_t bits = (uint64_t)ldexp(frexp(magnitude, &exponent), 4 * FRACTION_DIGITS + 1);
  int digits = FRACTION_DIGITS;
  for (; digits && bits % 16 == 0; digits--) bits /= 16;
  uint64_t fraction = bits & ((UINT64_C(1) << 4 * digits) - 1);
  ca_text_printf(text, "0x%d%s%.*" PRIx64 "p%+d", bits != 0, digits ? "." : "", digits, fraction,
                 bits ? exponent - 1 : 0);
}

// Infinity and NaN are quotients of floats, since NVIDIA's names for them are not constants.
static void add_real(ca_text *text, double value, const char *cast, const char *suffix) {
  if (!isfinite(value)) ca_text_add(text, cast);
  if (signbit(value) && !isnan(value)) ca_text_add(text, "-");
  if (isfinite(value)) add_hexadecimal(text, fabs(value));
  ca_text_add(text, isnan(value) ? "(0.0f / 0)" : isinf(value) ? "(1.0f / 0)" : suffix);
}

void ca_text_float(ca_text *text, float value) { add_real(text, value, "", "f"); }

void ca_text_double(ca_text *text, double value) { add_real(text, value, "(double)", ""); }

void ca_text_integer(ca_text *text, int64_t value) {
  if (value == INT64_MIN) // its magnitude is not a long
    ca_text_printf(text, "(%" PRId64 " - 1)", value + 1);
  else
    ca_text_printf(text, "%" PRId64, value);
}

static void add_number(ca_text *text, const ca_table *table, size_t index) {
  if (table->type == CA_TABLE_FLOAT)
    ca_text_float(text, ((const float *)table->values)[index]);
  else
    ca_text_double(text, ((const double *)table->values)[index]);
}

static void add_type(ca_text *text, const ca_table *table) {
  ca_text_add(text, table->type == CA_TABLE_FLOAT ? "float" : "double");
  if (table->width > 1) ca_text_printf(text, "%zu", table->width);
}

static void add_element(ca_text *text, const ca_table *table, size_t index) {
  if (table->width > 1) {
    ca_text_add(text, "(");
    add_type(text, table);
    ca_text_add(text, ")(");
  }
  for (size_t lane = 0; lane < table->width; lane++) {
    if (lane) ca_text_add(text, ", ");
    add_number(text, table, index * table->width + lane);
  }
  if (table->width > 1) ca_text_add(text, ")");
}

static void add_table(ca_text *text, const ca_table *table) {
  ca_text_add(text, "constant ");
  add_type(text, table);
  ca_text_printf(text, " %s[%zu] = {", table->name, table->count);
  for (size_t i = 0; i < table->count && text->length <= CA_MAX_SOURCE_BYTES; i++) {
    ca_text_add(text, i * table->width % NUMBERS_A_LINE ? " " : "\n  ");
    add_element(text, table, i);
    ca_text_add(text, ",");
  }
  ca_text_add(text, "\n};\n");
}

bool ca_text_table(ca_text *text, const ca_table *table, ca_text *error) {
  ca_source source = {0};
  add_table(&source.text, table);
  bool ok = ca_source_validate(&source, error);
  if (ok) ca_text_append(text, source.text.bytes, source.text.length);
  ca_source_free(&source);
  return ok;
}
