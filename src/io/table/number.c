#include "io/table/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Nineteen digits fit in 64 bits. The powers of ten up to these are exact in each type.
enum { MOST_DIGITS = 19, MOST_DOUBLE_POWER = 22, MOST_LONG_POWER = 27, LONGEST_NUMBER = 1100 };

#define POWERS(s)                                                                                  \
  {                                                                                                \
    1e0##s, 1e1##s, 1e2##s, 1e3##s, 1e4##s, 1e5##s, 1e6##s, 1e7##s, 1e8##s, 1e9##s, 1e10##s,       \
        1e11##s, 1e12##s, 1e13##s, 1e14##s, 1e15##s, 1e16##s, 1e17##s, 1e18##s, 1e19##s, 1e20##s,  \
        1e21##s, 1e22##s, 1e23##s, 1e24##s, 1e25##s, 1e26##s, 1e27##s                              \
  }

static bool is_digit(char c) { return (unsigned)(c - '0') < 10; }

static const char *add_digits(const char *at, uint64_t *digits) {
  uint64_t sum = *digits;
  for (; is_digit(*at); at++) sum = sum * 10 + (*at - '0');
  *digits = sum;
  return at;
}

// These give digits * 10^power, correctly rounded, where one operation on exact operands can:
// several times as fast as strtod.
static inline bool scale_as_double(uint64_t digits, int64_t power, double *value) {
  static const double powers[] = POWERS();
  if (digits >> DBL_MANT_DIG || llabs(power) > MOST_DOUBLE_POWER || FLT_EVAL_METHOD) return false;
  double exact = (double)(int64_t)digits;
  *value = power < 0 ? exact / powers[-power] : exact * powers[power];
  return true;
}

static bool scale_as_extended(uint64_t digits, int64_t power, double *value) {
  static const long double powers[] = POWERS(L);
  if (LDBL_MANT_DIG != 64 || llabs(power) > MOST_LONG_POWER) return false;
  long double wide = power < 0 ? digits / powers[-power] : digits * powers[power];
  uint64_t mantissa;
  memcpy(&mantissa, &wide, sizeof mantissa);
  *value = (double)wide;
  return (mantissa & 0x7FF) != 0x400; // rounding twice errs only from halfway
}

__attribute__((cold)) static bool convert_slowly(const char *text, ca_number *number) {
  char copy[LONGEST_NUMBER];
  if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy) return false;
  if (number->mark) *strchr(copy, number->mark) = '.';
  number->value = strtod(copy, NULL);
  return true;
}

// Returns where the exponent ends, which is `at` if there is none.
static inline const char *add_exponent(const char *at, int64_t *power) {
  if (*at != 'e' && *at != 'E') return at;
  const char *first = at + 1 + (at[1] == '-' || at[1] == '+');
  uint64_t exponent = 0;
  const char *end = add_digits(first, &exponent);
  if (end - first > 9) exponent = INT32_MAX;
  *power += at[1] == '-' ? -(int64_t)exponent : (int64_t)exponent;
  return end == first ? at : end;
}

// Whether digits that may have wrapped around 2^64 did not.
static bool digits_fit(const char *first, const char *end, char mark) {
  while (first < end && (*first == '0' || *first == mark)) first++;
  int64_t count = end - first - (mark && memchr(first, mark, end - first));
  if (count != MOST_DIGITS + 1 || mark) return count <= MOST_DIGITS;
  return strncmp(first, "18446744073709551615", count) <= 0;
}

// Signs and lengths vary at random, so tests of them avoid branches.
__attribute__((always_inline)) static inline bool parse_unsigned(const char *first,
                                                                 ca_number *number) {
  const char *at = add_digits(first, &number->magnitude), *point = at;
  int64_t power = 0;
  if (*at == '.' || *at == ',') {
    number->mark = *at;
    at = add_digits(at + 1, &number->magnitude);
    power = point + 1 - at;
    number->could_be_grouped =
        (power == -3) & !*at & (point > first) & (point - first <= 3) & (*first != '0');
  }
  if (at - first == (number->mark != 0) || *add_exponent(at, &power)) return false;
  bool fits = at - first <= MOST_DIGITS || digits_fit(first, at, number->mark);
  number->is_integer = fits && power == 0;
  return (fits && (scale_as_double(number->magnitude, power, &number->value) ||
                   scale_as_extended(number->magnitude, power, &number->value))) ||
         convert_slowly(first, number);
}

// How many bytes a mark of thousands takes at `text`. Spreadsheets write a space as a no-break one.
static size_t mark_length(const char *text, char thousands) {
  static const char *const spaces[] = {"\u00A0", "\u202F"};
  for (int s = 0; thousands == ' ' && s < CA_COUNT(spaces); s++)
    if (strncmp(text, spaces[s], strlen(spaces[s])) == 0) return strlen(spaces[s]);
  return *text == thousands;
}

__attribute__((noinline)) static bool parse_grouped(const char *text, char thousands,
                                                    ca_number *number) {
  char plain[LONGEST_NUMBER];
  size_t length = strspn(text, "0123456789"), mark = 0;
  if (!mark_length(text + length, thousands))
    return !strchr(text, thousands) && parse_unsigned(text, number);
  if (length < 1 || length > 3 || *text == '0' || strlen(text) >= sizeof plain) return false;
  memcpy(plain, text, length);
  for (text += length; (mark = mark_length(text, thousands)); text += mark + 3, length += 3) {
    if (strspn(text + mark, "0123456789") != 3) return false;
    memcpy(plain + length, text + mark, 3);
  }
  snprintf(plain + length, sizeof plain - length, "%s", text);
  return !strchr(text, thousands) && parse_unsigned(plain, number);
}

__attribute__((noinline)) static ca_cell_kind parse_word(const char *word, bool has_sign,
                                                         ca_number *number) {
  static const struct {
    const char *word;
    double value;
    bool takes_sign;
  } words[] = {{"nan", NAN, true},  {"inf", INFINITY, true}, {"infinity", INFINITY, true},
               {"true", 1, false},  {"false", 0, false},     {"na", NAN, false},
               {"n/a", NAN, false}, {"#n/a", NAN, false},    {"null", NAN, false},
               {"none", NAN, false}};
  for (int w = 0; w < CA_COUNT(words); w++) {
    if (strcasecmp(word, words[w].word) != 0 || (has_sign && !words[w].takes_sign)) continue;
    *number = (ca_number){.value = number->is_negative ? -words[w].value : words[w].value};
    return isnan(number->value) ? CA_MISSING_CELL : CA_NUMBER_CELL;
  }
  return CA_TEXT_CELL;
}

ca_cell_kind ca_number_parse(const char *cell, char thousands, ca_number *number) {
  static const char typeset_minus[] = "\u2212";
  *number = (ca_number){.value = NAN, .is_negative = *cell == '-'};
  if (!*cell) return CA_BLANK_CELL;
  const char *at = cell + ((*cell == '-') | (*cell == '+'));
  if (*cell == *typeset_minus && strncmp(cell, typeset_minus, strlen(typeset_minus)) == 0)
    at += strlen(typeset_minus), number->is_negative = true;
  if (!(thousands ? parse_grouped(at, thousands, number) : parse_unsigned(at, number)))
    return parse_word(at, at > cell, number);
  number->value = copysign(number->value, -(int)number->is_negative);
  return CA_NUMBER_CELL;
}

bool ca_number_store_integer(const ca_number *number, ca_dtype dtype, void *element) {
  uint64_t magnitude = number->magnitude;
  if (!number->is_integer) {
    if (!(fabs(number->value) < 0x1p53) || number->value != rint(number->value)) return false;
    magnitude = (uint64_t)fabs(number->value);
  }
  int size = ca_dtype_size(dtype), is_signed = ca_dtypes[dtype].is_signed;
  uint64_t most = dtype == CA_BOOL ? 1 : UINT64_MAX >> (64 - 8 * size + is_signed);
  if (number->value < 0) most = is_signed ? most + 1 : 0;
  uint64_t bits = number->value < 0 ? -magnitude : magnitude;
  memcpy(element, &bits, size);
  return magnitude <= most;
}

static int format_real(double value, bool is_single, char *text) {
  if (isnan(value)) return sprintf(text, "nan");
  int most = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
  for (int digits = is_single ? FLT_DIG : DBL_DIG;; digits++) {
    ca_number read;
    int length = snprintf(text, CA_NUMBER_BYTES, "%.*g", digits, value);
    if (digits == most) return length;
    ca_number_parse(text, 0, &read);
    if (is_single ? (float)read.value == (float)value : read.value == value) return length;
  }
}

int ca_number_format(ca_dtype dtype, const void *element, char text[CA_NUMBER_BYTES]) {
  ca_scalar scalar = ca_scalar_load(dtype, element);
  if (scalar.kind == CA_REAL) return format_real(scalar.re, dtype == CA_FLOAT32, text);
  if (dtype == CA_UINT64) return sprintf(text, "%" PRIu64, (uint64_t)scalar.integer);
  return sprintf(text, "%" PRId64, scalar.integer);
}

// The C library has this locale built in, so making it can't fail.
locale_t ca_enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); }

void ca_leave_c_locale(const locale_t *previous) { freelocale(uselocale(*previous)); }
