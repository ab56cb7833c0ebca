#include "io/table/layout.h"

#include "io/table/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_ROWS = 100, FEWEST_SAMPLE_ROWS = 4, SAMPLE_BYTES = 1 << 17 };

typedef struct finder {
  ca_runtime *runtime;
  ca_rows *rows;
  const ca_table_options *options;
  ca_row row;
  int64_t sampled;
  int64_t cell_count; // in most rows that hold numbers
  int *votes;         // for each column, its numbers less its texts
} finder;

// What the current row holds.
typedef struct census {
  int64_t numbers;
  int64_t texts;   // outside the columns of text, once those are known
  int64_t filled;  // cells that are not blank
  int64_t missing; // such as NA
  int64_t reach;   // cells up to the last that is not blank
} census;

static ca_cell_kind kind_of(const finder *self, int64_t column) {
  ca_number number;
  return ca_number_parse(self->row.cells[column], self->options->thousands, &number);
}

static census take_census(const finder *self) {
  census found = {0};
  for (int64_t column = 0; column < self->row.count; column++) {
    ca_cell_kind kind = kind_of(self, column);
    bool is_text_column = self->votes && column < self->cell_count && self->votes[column] < 0;
    found.numbers += kind == CA_NUMBER_CELL;
    found.missing += kind == CA_MISSING_CELL;
    found.texts += kind == CA_TEXT_CELL && !is_text_column;
    if (kind != CA_BLANK_CELL) found.filled++, found.reach = column + 1;
  }
  return found;
}

static void start_sample(finder *self, char delimiter) {
  ca_rows_start(self->rows, delimiter);
  self->sampled = 0;
}

// A fault ends the sample. If the delimiter was the right one, loading meets it again and says so.
static bool next_in_sample(finder *self, bool with_comments) {
  if (self->sampled >= SAMPLE_ROWS ||
      (self->sampled >= FEWEST_SAMPLE_ROWS && ca_rows_position(self->rows) > SAMPLE_BYTES))
    return false;
  do
    if (ca_rows_next(self->rows, &self->row) != CA_OK || self->row.count == 0) return false;
  while (self->row.is_comment && !with_comments);
  self->sampled += !self->row.is_comment;
  return true;
}

typedef struct tally {
  int64_t split, whole; // rows with numbers that have several cells, and one
  int64_t commonest;    // the count of cells in most of them, or else in the last row
} tally;

static tally try_delimiter(finder *self, char delimiter) {
  int64_t counts[SAMPLE_ROWS], listed = 0, most = 0;
  tally found = {0};
  for (start_sample(self, delimiter); next_in_sample(self, false);) {
    census row = take_census(self);
    if (listed == 0) found.commonest = self->row.count;
    if (row.numbers + row.missing == 0) continue;
    *(self->row.count > 1 ? &found.split : &found.whole) += 1;
    counts[listed++] = self->row.count;
    int64_t alike = 0;
    for (int64_t other = 0; other < listed; other++) alike += counts[other] == self->row.count;
    if (alike > most || (alike == most && !row.texts && self->row.count > found.commonest))
      most = alike, found.commonest = self->row.count;
  }
  return found;
}

// The rarer a delimiter is inside cells, the earlier it comes. The first to explain most of the
// rows that any does is taken, so that a title or a decimal comma can't sway the choice.
static char find_delimiter(finder *self) {
  static const char candidates[] = {'\t', ';', '|', ',', ' '};
  bool comma_is_in_numbers = self->options->decimal == ',' || self->options->thousands == ',';
  tally tallies[sizeof candidates];
  int64_t best = 0;
  for (int c = 0; c < CA_COUNT(candidates); c++) {
    tallies[c] = try_delimiter(self, candidates[c]);
    best = ca_max(best, tallies[c].split);
  }
  int64_t unsplit = tallies[1].whole;
  for (int c = 0; c < CA_COUNT(candidates); c++) {
    if (candidates[c] == ',' && comma_is_in_numbers && 2 * unsplit > best) return ';';
    if (2 * tallies[c].split > ca_max(best, unsplit)) return candidates[c];
  }
  for (int c = 0; c < CA_COUNT(candidates) - 1 && best + unsplit == 0; c++)
    if (tallies[c].commonest > 1) return candidates[c]; // a header alone
  return ',';
}

static ca_status survey_columns(finder *self, ca_layout *layout) {
  self->cell_count = try_delimiter(self, layout->delimiter).commonest;
  int *votes = calloc(self->cell_count + 1, sizeof *votes);
  if (!votes) return CA_NO_HOST_MEMORY(self->runtime);
  for (start_sample(self, layout->delimiter); next_in_sample(self, false);) {
    if (self->row.count != self->cell_count) continue;
    census row = take_census(self);
    layout->width = ca_max(layout->width, row.reach);
    for (int64_t column = 0; row.numbers && column < self->cell_count; column++) {
      ca_cell_kind kind = kind_of(self, column);
      votes[column] += (kind == CA_NUMBER_CELL) - (kind == CA_TEXT_CELL);
    }
  }
  self->votes = votes;
  if (self->cell_count == 1) layout->width = 1;
  return CA_OK;
}

static bool fits(const finder *self, const census *row, const ca_layout *layout) {
  return self->row.count >= layout->width && row->reach <= layout->width;
}

// The lines before the first row of clean data.
typedef struct preamble {
  int64_t header_reach;
  int64_t comment_line;              // the last, if it could be a header as NumPy writes one
  int64_t misfit_line, misfit_count; // the last line of text, if it could be no header
} preamble;

static void note_data_row(const finder *self, ca_layout *layout) {
  if (!layout->data_line) layout->data_line = self->row.line;
}

// A title fills fewer cells than the header does, or stands apart from it. Any other text after a
// header could be damaged data.
static void note_text_row(const finder *self, const census *row, preamble *seen,
                          ca_layout *layout) {
  bool could_be_header = fits(self, row, layout) && (row->reach > 1 || layout->width == 1);
  bool stands_apart = self->row.line > layout->header_line + 1 && !layout->data_line;
  seen->misfit_line = could_be_header ? 0 : self->row.line;
  seen->misfit_count = row->reach;
  if (could_be_header && row->reach + stands_apart > seen->header_reach) {
    seen->header_reach = row->reach;
    layout->header_line = self->row.line;
    layout->data_line = 0;
  } else if (layout->header_line) {
    note_data_row(self, layout);
  }
}

// A row that mixes numbers and text is a title only if a header follows, or if it is no row of this
// table. Otherwise it counts as data, so that loading reports it.
static preamble read_preamble(finder *self, ca_layout *layout) {
  preamble seen = {0};
  int64_t last_line = 0;
  for (start_sample(self, layout->delimiter); next_in_sample(self, true);) {
    census row = take_census(self);
    bool is_fit = fits(self, &row, layout);
    bool is_short = !is_fit || (row.reach == 1 && !layout->header_line);
    bool is_text = !row.numbers && (row.texts || (row.filled > row.missing && is_short));
    if (self->row.is_comment) {
      seen.comment_line = is_fit && is_text ? self->row.line : 0;
    } else if (is_text) {
      note_text_row(self, &row, &seen, layout);
    } else if (is_fit || layout->header_line || kind_of(self, 0) != CA_TEXT_CELL) {
      note_data_row(self, layout);
      if (is_fit && !row.texts) break;
    }
    last_line = self->row.line;
  }
  if (!layout->data_line) layout->data_line = last_line + 1;
  return seen;
}

// Whether each row reads just as well as one number with a decimal comma.
static bool could_be_one_column(finder *self, const ca_layout *layout) {
  if (layout->delimiter != ',' || layout->width != 2 || self->options->delimiter ||
      self->options->decimal)
    return false;
  for (start_sample(self, ';'); next_in_sample(self, false);)
    if (self->row.line >= layout->data_line && kind_of(self, 0) != CA_NUMBER_CELL) return false;
  return true;
}

static ca_status find_header(finder *self, ca_layout *layout) {
  preamble seen = read_preamble(self, layout);
  if (!layout->header_line) layout->header_line = seen.comment_line;
  if (layout->header_line || !seen.misfit_line || seen.misfit_line > layout->data_line)
    return CA_OK;
  if (seen.misfit_count == 1 && could_be_one_column(self, layout))
    return CA_FAIL(self->runtime, CA_BAD_INPUT,
                   "line %" PRId64 " could be two columns or one number with a decimal comma: pass "
                   "{delimiter = ','} or {decimal = ','}",
                   layout->data_line);
  if (seen.misfit_count == 1 || layout->delimiter == ' ' || layout->width == 1) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "line %" PRId64 " has %" PRId64 " names for %" PRId64 " columns; {skip = %" PRId64
                 "} passes over it",
                 seen.misfit_line, seen.misfit_count, layout->width, seen.misfit_line);
}

static void take_header(finder *self, ca_layout *layout) {
  start_sample(self, layout->delimiter);
  for (int64_t row = 0; row < self->options->header_rows && next_in_sample(self, false); row++) {
    if (row == 0) layout->header_line = self->row.line;
    layout->data_line = self->row.line + 1;
  }
}

ca_status ca_layout_find(ca_runtime *runtime, ca_rows *rows, const ca_table_options *options,
                         ca_layout *layout) {
  finder self = {.runtime = runtime, .rows = rows, .options = options};
  *layout = (ca_layout){.delimiter = options->delimiter};
  if (!layout->delimiter) layout->delimiter = find_delimiter(&self);
  ca_status status = survey_columns(&self, layout);
  if (status == CA_OK && options->header_rows < 0) status = find_header(&self, layout);
  if (status == CA_OK && options->header_rows >= 0) take_header(&self, layout);
  free(self.votes);
  return status;
}
