#include "io/sound_container.h"

#include <string.h>
#include <unistd.h>

enum { ID3_HEADER_BYTES = 10, RF64_LENGTH_AT = 28, WAVE_MP3_TAG = 0x55, MP3_SYNC_BITS = 0xFFE0 };
enum { OGG_HEADER_BYTES = 27, OGG_FLAGS_AT = 5, OGG_FIRST_PAGE = 2, OGG_LAST_PAGE = 4 };
enum { MOST_CHUNKS = 1024 }; // before the samples

typedef struct source {
  int descriptor;
  int64_t start, size; // the container starts after any ID3 tag
  bool is_big_endian;
} source;

// A format that is a series of chunks, each a name, a length and its contents.
typedef struct chunked {
  const char *magic, *samples;
  int first, name_bytes, length_bytes, alignment;
  bool is_big_endian, length_counts_head;
} chunked;

static const chunked chunked_formats[] = {
    {"RIFF", "data", 12, 4, 4, 2, false, false}, {"RIFX", "data", 12, 4, 4, 2, true, false},
    {"RF64", "data", 12, 4, 4, 2, false, false}, {"riff", "data", 40, 16, 8, 8, false, true},
    {"FORM", "SSND", 12, 4, 4, 2, true, false},  {"caff", "data", 8, 4, 8, 1, true, false}};

static bool has_text(const source *self, int64_t at, const char *text) {
  char found[4] = {0};
  return pread(self->descriptor, found, sizeof found, self->start + at) > 0 &&
         memcmp(found, text, strlen(text)) == 0;
}

// Bytes past the end count as 0.
static uint64_t number_at(const source *self, int64_t at, int size) {
  unsigned char bytes[8] = {0};
  if (pread(self->descriptor, bytes, size, self->start + at) < 0) return 0;
  uint64_t number = 0;
  for (int b = 0; b < size; b++)
    number = number << 8 | bytes[self->is_big_endian ? b : size - 1 - b];
  return number;
}

static void skip_id3_tag(source *self) {
  if (!has_text(self, 0, "ID3")) return;
  int64_t length = 0;
  for (int at = 6; at < ID3_HEADER_BYTES; at++)
    length = length << 7 | (int64_t)(number_at(self, at, 1) & 0x7F);
  self->start = ID3_HEADER_BYTES + length;
  self->size -= self->start;
}

// A program that writes to a pipe can't know the length, and claims about the most that fits.
static bool is_placeholder(uint64_t length, int bytes) {
  if (bytes == 8) return length >= INT64_MAX;
  return (length >= 0x7F000000 && length <= 0x80001000) || length >= 0xFFFFF000;
}

static bool overruns(const source *self, int64_t at, uint64_t length, int bytes) {
  return at > self->size ||
         (length > (uint64_t)(self->size - at) && !is_placeholder(length, bytes));
}

static ca_status refuse_format(ca_runtime *runtime, const char *found) {
  return CA_FAIL(runtime, CA_BAD_INPUT,
                 "%s; sound loads from WAV, W64, RF64, AIFF, AU, CAF, FLAC, Ogg or MP3", found);
}

static ca_status inspect_chunks(ca_runtime *runtime, source *self, const chunked *format,
                                bool *is_cut) {
  int head = format->name_bytes + format->length_bytes;
  self->is_big_endian = format->is_big_endian;
  *is_cut = true;
  for (int64_t at = format->first, count = 0; at + head <= self->size; count++) {
    if (count == MOST_CHUNKS)
      return CA_FAIL(runtime, CA_BAD_INPUT, "damaged sound file: no samples in its first %d chunks",
                     MOST_CHUNKS);
    uint64_t length = number_at(self, at + format->name_bytes, format->length_bytes);
    int64_t contents = format->length_counts_head ? at : at + head;
    if (has_text(self, at, "fmt ") && number_at(self, at + head, 2) == WAVE_MP3_TAG)
      return refuse_format(runtime, "MP3 inside another format is not supported");
    if (has_text(self, at, format->samples)) {
      *is_cut = has_text(self, 0, "RF64")
                    ? overruns(self, contents, number_at(self, RF64_LENGTH_AT, 8), 8)
                    : overruns(self, contents, length, format->length_bytes);
      break;
    }
    if (length > (uint64_t)self->size) break;
    at = ca_divide_up(contents + (int64_t)length, format->alignment) * format->alignment;
  }
  return CA_OK;
}

// The last page of a stream says that it is. libsndfile reads only the first stream of a chain.
static ca_status inspect_pages(ca_runtime *runtime, const source *self, bool *is_cut) {
  unsigned char page[OGG_HEADER_BYTES + UINT8_MAX] = {0};
  *is_cut = true;
  for (int64_t at = 0;
       pread(self->descriptor, page, sizeof page, self->start + at) >= OGG_HEADER_BYTES &&
       memcmp(page, "OggS", 4) == 0;) {
    if (!*is_cut && page[OGG_FLAGS_AT] & OGG_FIRST_PAGE)
      return CA_FAIL(runtime, CA_BAD_INPUT, "a chain of several Ogg streams is not supported");
    int segments = page[OGG_HEADER_BYTES - 1];
    at += OGG_HEADER_BYTES + segments;
    for (int s = 0; s < segments; s++) at += page[OGG_HEADER_BYTES + s];
    *is_cut = at > self->size || !(page[OGG_FLAGS_AT] & OGG_LAST_PAGE);
  }
  return CA_OK;
}

ca_status ca_sound_inspect(ca_runtime *runtime, FILE *file, int64_t size,
                           ca_sound_framing *framing) {
  source self = {.descriptor = fileno(file), .size = size, .is_big_endian = true};
  skip_id3_tag(&self);
  *framing = (ca_sound_framing){0};
  bool *is_cut = &framing->is_cut;
  if (has_text(&self, 0, "fLaC")) return CA_OK;
  if (has_text(&self, 0, "OggS")) return inspect_pages(runtime, &self, is_cut);
  if (has_text(&self, 0, ".snd") || has_text(&self, 0, "dns.")) {
    self.is_big_endian = has_text(&self, 0, ".snd");
    *is_cut = overruns(&self, (int64_t)number_at(&self, 4, 4), number_at(&self, 8, 4), 4);
    return CA_OK;
  }
  for (int f = 0; f < CA_COUNT(chunked_formats); f++)
    if (has_text(&self, 0, chunked_formats[f].magic))
      return inspect_chunks(runtime, &self, &chunked_formats[f], is_cut);
  // Padding may lie between an ID3 tag and the first frame.
  framing->is_mp3 = self.start > 0 || number_at(&self, 0, 2) >= MP3_SYNC_BITS;
  return framing->is_mp3 ? CA_OK : refuse_format(runtime, "not a sound file");
}
