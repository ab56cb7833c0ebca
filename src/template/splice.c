#include "template/splice.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

static char read_character(const char **cursor) {
  static const char marks[] = "=/'()!<>-", meanings[] = "#\\^[]|{}~";
  const char *at = *cursor;
  const char *mark = at[0] == '?' && at[1] == '?' && at[2] ? strchr(marks, at[2]) : NULL;
  *cursor += mark ? 3 : 1;
  if (mark) return meanings[mark - marks];
  return *at;
}

// Compilers allow blanks between the backslash and the end of the line.
static bool skip_line_end(const char **cursor) {
  const char *at = *cursor + strspn(*cursor, " \t");
  if (*at != '\n' && *at != '\r') return false;
  *cursor = at + (at[1] == (*at == '\r' ? '\n' : '\r') ? 2 : 1); // clang pairs them either way
  return true;
}

// Closes up one word. The blanks that it frees go where they split no token: beside other space.
static char *splice_word(char *start, bool follows_space) {
  const char *read = start;
  char *write = start;
  do {
    char c = read_character(&read);
    if (c != '\\' || !skip_line_end(&read)) *write++ = c;
  } while (read != write && *read && !is_space(*read) && !(follows_space && write == start));
  memset(write, ' ', (size_t)(read - write));
  return start + (read - start);
}

char *ca_splice(const char *text, size_t length) {
  char *copy = malloc(length + 1);
  if (!copy) return NULL;
  memcpy(copy, text, length);
  copy[length] = '\0';
  for (char *zero = copy; (zero += strlen(zero)) < copy + length;) *zero = ' ';
  if (strncmp(copy, "\xEF\xBB\xBF", 3) == 0) memset(copy, ' ', 3); // a byte order mark
  for (char *at = copy; (at = strpbrk(at, "\\?"));)
    at = splice_word(at, at == copy || is_space(at[-1]));
  return copy;
}
