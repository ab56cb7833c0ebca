// The commonest cells, read as one little-endian word. Their lengths vary at random, so a loop over
// their digits would mispredict its end.
#ifndef CA_IO_TABLE_SHORT_NUMBER_H
#define CA_IO_TABLE_SHORT_NUMBER_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define CA_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

// The lowest byte is the first digit.
static inline uint64_t ca_join_digits(uint64_t digits) {
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFF;
}

// Takes an optional minus and up to 8 bytes: digits, and at most one `mark` after the first of
// them. Otherwise it gives false. It reads 10 bytes of any cell.
static inline bool ca_parse_short_number(const char *cell, char mark, double *value) {
  static const double divisors[2][8] = {{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                        {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
  bool is_negative = *cell == '-';
  uint64_t word;
  memcpy(&word, cell += is_negative, sizeof word);
  uint64_t ends = (word - CA_EACH_BYTE(1)) & ~word & CA_EACH_BYTE(0x80);
  int length = ends ? __builtin_ctzll(ends) / 8 : 8, decimals = 0;
  if (cell[length] || (unsigned)(*cell - '0') > 9 || FLT_EVAL_METHOD) return false;
  word = (word ^ CA_EACH_BYTE('0')) << 8 * (8 - length);
  uint64_t others = ((word + CA_EACH_BYTE(0x80 - 10)) | word) & CA_EACH_BYTE(0x80);
  if (others) {
    decimals = __builtin_clzll(others) / 8;
    if (others & (others - 1) || cell[length - 1 - decimals] != mark) return false;
    uint64_t before = (others >> 7) - 1;
    word = (word & ~before << 8) | (word & before) << 8;
  }
  *value = (double)(int64_t)ca_join_digits(word) / divisors[is_negative][decimals];
  return true;
}

#endif
