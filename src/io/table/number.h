// Numbers in the cells of a table. The thread's locale must be "C": see CA_IN_C_LOCALE.
#ifndef CA_IO_TABLE_NUMBER_H
#define CA_IO_TABLE_NUMBER_H

#include "array/scalar.h"

#include <locale.h>

typedef struct ca_number {
  double value;
  uint64_t magnitude; // these two are exact if `is_integer`
  bool is_negative, is_integer;
  char mark;             // its decimal point or comma, if it has one
  bool could_be_grouped; // as 1,234 could
} ca_number;

typedef enum ca_cell_kind {
  CA_BLANK_CELL,
  CA_MISSING_CELL,
  CA_NUMBER_CELL,
  CA_TEXT_CELL
} ca_cell_kind;

// Takes either decimal mark, and `thousands` between groups of three digits unless that is 0.
// Blank and missing cells are NaN.
ca_cell_kind ca_number_parse(const char *cell, char thousands, ca_number *number);

// False if an integer dtype can't hold the number.
bool ca_number_store_integer(const ca_number *number, ca_dtype dtype, void *element);
static inline bool ca_number_store(const ca_number *number, ca_dtype dtype, void *element) {
  if (dtype == CA_FLOAT64) return *(double *)element = number->value, true;
  if (dtype == CA_FLOAT32) return *(float *)element = (float)number->value, true;
  return ca_number_store_integer(number, dtype, element);
}

enum { CA_NUMBER_BYTES = 32 };
// Writes an element that is not complex, so that it reads back exactly. Returns the length.
int ca_number_format(ca_dtype dtype, const void *element, char text[CA_NUMBER_BYTES]);

locale_t ca_enter_c_locale(void);
void ca_leave_c_locale(const locale_t *previous);
// Until the end of the scope, and for this thread alone.
#define CA_IN_C_LOCALE                                                                             \
  __attribute__((cleanup(ca_leave_c_locale), unused)) locale_t previous_locale_ =                  \
      ca_enter_c_locale()

#endif
