// Splits a text file into rows of cells. libcsv does the quoting.
#ifndef CA_IO_TABLE_ROWS_H
#define CA_IO_TABLE_ROWS_H

#include "device/status.h"

#include <stdio.h>

typedef struct ca_rows ca_rows;

enum { CA_CELL_PADDING = 16 }; // bytes that can be read from the start of any cell

// It lasts until the next is read.
typedef struct ca_row {
  char **cells;    // without quotes or the spaces around them
  int64_t count;   // 0 at the end of the file
  int64_t line;    // where it starts, from 1
  bool is_comment; // its line starts with "# ", which is left out
} ca_row;

// `skip` lines are never looked at. Sets `rows`, which must be closed even after a failure.
ca_status ca_rows_open(ca_runtime *runtime, const char *path, int64_t skip, ca_rows **rows);
void ca_rows_close(ca_rows **rows);
// Goes to the start. A space as the delimiter stands for any run of spaces and tabs.
void ca_rows_start(ca_rows *rows, char delimiter);
// Passes over rows that hold nothing.
ca_status ca_rows_next(ca_rows *rows, ca_row *row);
// The bytes that were read since the start.
int64_t ca_rows_position(const ca_rows *rows);

// Writes one cell in quotes.
ca_status ca_write_quoted(ca_runtime *runtime, FILE *file, const char *text);

#endif
