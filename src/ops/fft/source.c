#include "ops/fft/source.h"

#include "ops/fft/tables.h"
#include "template/literal.h"

#include <stdio.h>

enum { RADICES = 256 };

static void write_roots(int radix, bool doubles, ca_text *text) {
  double wide[RADICES][2];
  float narrow[RADICES][2];
  for (int k = 0; k < radix; k++) {
    ca_root root = ca_fft_root(k, radix);
    narrow[k][0] = (float)(wide[k][0] = root.re);
    narrow[k][1] = (float)(wide[k][1] = root.im);
  }
  char name[24];
  snprintf(name, sizeof name, "roots%d", radix);
  ca_table table = {name, doubles ? CA_TABLE_DOUBLE : CA_TABLE_FLOAT, 2, radix,
                    doubles ? (void *)wide : (void *)narrow};
  ca_text error = {0};
  if (!ca_text_table(text, &table, &error)) text->failed = true;
  ca_text_free(&error);
}

// All of the least prime if others remain, since coprime factors need no roots between them.
static int first_factor(int radix, bool *coprime) {
  int prime = 2, power = 1;
  while (radix % prime != 0) prime++;
  while (radix / power % prime == 0) power *= prime;
  *coprime = power < radix;
  return *coprime ? power : radix % 4 == 0 && radix > 4 ? 4 : prime;
}

static void write_butterfly(int radix, bool doubles, bool *written, ca_text *text) {
  if (radix <= 2 || written[radix]) return;
  written[radix] = true;
  bool coprime;
  int factor = first_factor(radix, &coprime);
  write_roots(radix, doubles, text);
  if (factor == radix) {
    ca_text_printf(text, "\nPRIME_DFT(%d,", radix);
    for (int k = 1; k <= radix / 2; k++) ca_text_printf(text, " BIN_PAIR(%d, %d)", radix, k);
    ca_text_add(text, ")\n");
    return;
  }
  write_butterfly(factor, doubles, written, text);
  write_butterfly(radix / factor, doubles, written, text);
  ca_text_printf(text, "\nCOMPOSITE_DFT(%d, %d, %d, %d)\n", radix, factor, radix / factor, coprime);
}

void ca_fft_write_butterflies(const void *recipe, ca_text *text) {
  const ca_fft_source *source = recipe;
  bool written[RADICES] = {0};
  for (int s = 0; s < ca_fft_stage_count(&source->stages); s++)
    write_butterfly(source->stages.radices[s], source->doubles, written, text);
}

// Returns where the stages' twiddles end. Without a text, that is all it does.
static int write_stages(const ca_fft_stages *stages, int banks, int table, bool memory_used,
                        ca_text *text) {
  const uint8_t *radices = stages->radices;
  for (int s = 0, span = 1; s < ca_fft_stage_count(stages); span *= radices[s++]) {
    if (text && s == 0) ca_text_printf(text, "FIRST_STAGE(%d)\n", radices[0]);
    if (text && s > 0) {
      ca_fft_skew skew = ca_fft_skew_for(stages, s, banks);
      ca_text_printf(text, "NEXT_STAGE(%d, %d, %d, %d, %d, %d, %d)\n", skew.period, skew.gap,
                     radices[s - 1], radices[s], span, table, memory_used || s > 1);
    }
    table += ca_fft_stage_entries(radices[s], span);
  }
  return table;
}

void ca_fft_write_stages(const void *recipe, ca_text *text) {
  const ca_fft_source *source = recipe;
  write_stages(&source->stages, source->banks, 0, source->memory_used, text);
}

void ca_fft_write_stages_back(const void *recipe, ca_text *text) {
  const ca_fft_source *source = recipe;
  ca_fft_stages back = ca_fft_reversed(&source->stages);
  write_stages(&back, source->banks, write_stages(&source->stages, 1, 0, false, NULL), true, text);
}
