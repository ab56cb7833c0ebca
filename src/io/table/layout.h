// Finds from a file's first rows how its cells are separated, and where its header and data are.
#ifndef CA_IO_TABLE_LAYOUT_H
#define CA_IO_TABLE_LAYOUT_H

#include "io/table/rows.h"
#include "io/table/table.h"

typedef struct ca_layout {
  char delimiter;
  int64_t width;       // columns, without the empty ones that end each row
  int64_t header_line; // 0 if there is none
  int64_t data_line;
} ca_layout;

ca_status ca_layout_find(ca_runtime *runtime, ca_rows *rows, const ca_table_options *options,
                         ca_layout *layout);

#endif
