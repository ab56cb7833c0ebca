#include "io/sound.h"

#include "io/file.h"
#include "io/libsndfile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_BLOCK_SAMPLES = 1 << 16, LOG_BYTES = 8192 };
enum { MP3_TAIL_BYTES = 4096, MP3_TAIL_SHARE = 10 }; // room for padding and tags
enum { MPEG_FORMAT = 0x230000 }; // headers before version 1.1 have no name for it
// A program that writes to a pipe can't know the length, and claims about 2^31 or 2^32 bytes.
static const long long least_placeholder_length = 0x7F000000;

const char *const ca_sound_extensions[] = {"wav",  "flac", "ogg",  "oga", "opus", "mp3", "aif",
                                           "aiff", "aifc", "au",   "snd", "caf",  "w64", "rf64",
                                           "voc",  "sph",  "nist", "avr", "htk",  "iff", "svx",
                                           "paf",  "pvf",  "sds",  "sf",  "wve",  "xi",  NULL};

typedef struct reader {
  libsndfile lib;
  ca_runtime *runtime;
  ca_sound_options options;
  int descriptor; // `file` owns it
  SNDFILE *file;
  SF_INFO info;
  char *samples;
  int64_t frames;
} reader;

bool ca_sound_has_dtype(ca_dtype dtype) {
  return dtype == CA_INT16 || dtype == CA_INT32 || ca_dtype_kind(dtype) == CA_REAL;
}

// Given the path, libsndfile would hand any file named *.mp3 to a decoder that prints.
static ca_status open_file(reader *self, const char *path) {
  self->descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (self->descriptor < 0) return ca_system_failure(self->runtime);
  self->file = self->lib.sf_open_fd(self->descriptor, SFM_READ, &self->info, SF_TRUE);
  if (self->file) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "not a sound file: %s", self->lib.sf_strerror(NULL));
}

// libsndfile shortens a claim that the file can't hold, and says so only in its log, with a line
// such as "data : 4000 (should be 56)".
static bool claims_too_much(const reader *self) {
  static const char *const labels[] = {"\ndata", "\n SSND", "\n  Data Size", "\nriff", "\nRIFF"};
  static const char remark[] = " (should be ";
  char log[LOG_BYTES];
  self->lib.sf_command(self->file, SFC_GET_LOG_INFO, log, sizeof log);
  // Whole files often get the last one wrong, so it counts only when no frame was found.
  for (int i = 0; i < CA_COUNT(labels) - (self->frames > 0); i++) {
    char *at = strstr(log, labels[i]);
    if (!at || !(at = strchr(at, ':'))) continue;
    long long claimed = strtoll(at + 1, &at, 10);
    bool is_placeholder = claimed >= least_placeholder_length && claimed <= UINT32_MAX;
    if (strncmp(at, remark, strlen(remark)) == 0 && !is_placeholder &&
        claimed > strtoll(at + strlen(remark), NULL, 10))
      return true;
  }
  return false;
}

static sf_count_t read_block(const reader *self, void *into, sf_count_t frames) {
  switch (self->options.dtype) {
  case CA_INT16: return self->lib.sf_readf_short(self->file, into, frames);
  case CA_INT32: return self->lib.sf_readf_int(self->file, into, frames);
  case CA_FLOAT32: return self->lib.sf_readf_float(self->file, into, frames);
  default: return self->lib.sf_readf_double(self->file, into, frames);
  }
}

// The buffer grows with what is decoded, never with what the header claims.
static ca_status read_frames(reader *self) {
  int64_t frame_bytes = (int64_t)self->info.channels * ca_dtype_size(self->options.dtype);
  for (;;) {
    int64_t block = ca_max(self->frames, ca_divide_up(FIRST_BLOCK_SAMPLES, self->info.channels));
    block = ca_min(block, self->info.frames - self->frames);
    if (block <= 0) return CA_OK;
    char *grown = realloc(self->samples, (self->frames + block) * frame_bytes);
    if (!grown) return CA_NO_HOST_MEMORY(self->runtime);
    self->samples = grown;
    sf_count_t count = read_block(self, grown + self->frames * frame_bytes, block);
    self->frames += count;
    if (count < block || self->lib.sf_error(self->file)) return CA_OK;
  }
}

// An MP3 file's length is an estimate, at which libsndfile stops even if there is more.
static bool left_much_unread(const reader *self) {
  off_t position = lseek(self->descriptor, 0, SEEK_CUR),
        size = lseek(self->descriptor, 0, SEEK_END);
  return size - position > ca_max(MP3_TAIL_BYTES, size / MP3_TAIL_SHARE);
}

static bool ended_early(const reader *self) {
  int container = self->info.format & SF_FORMAT_TYPEMASK;
  if (container == MPEG_FORMAT) return left_much_unread(self);
  if (self->info.frames != SF_COUNT_MAX) return self->frames < self->info.frames;
  return container == SF_FORMAT_OGG && self->info.seekable; // its last page holds the length
}

static ca_status check_complete(const reader *self) {
  bool is_short = ended_early(self);
  bool has_failed = self->lib.sf_error(self->file);
  if (has_failed && !is_short)
    return CA_FAIL(self->runtime, CA_BAD_INPUT, "damaged sound file: %s",
                   self->lib.sf_strerror(self->file));
  if (self->options.is_partial || !(is_short || claims_too_much(self))) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT,
                 "truncated or damaged after %lld frames; {partial = true} loads those",
                 (long long)self->frames);
}

// libsndfile would round such samples to -1, 0 and 1.
static ca_status check_dtype(const reader *self) {
  int encoding = self->info.format & SF_FORMAT_SUBMASK;
  if (ca_dtype_kind(self->options.dtype) == CA_REAL ||
      (encoding != SF_FORMAT_FLOAT && encoding != SF_FORMAT_DOUBLE))
    return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "its samples are floats, which can't load as %s",
                 ca_dtype_name(self->options.dtype));
}

static void close_reader(reader *self) {
  if (self->file) self->lib.sf_close(self->file);
  free(self->samples);
}

ca_status ca_sound_load(ca_device *device, const char *path, ca_sound_options options,
                        ca_array *samples, int *rate) {
  __attribute__((cleanup(close_reader)))
  reader self = {.runtime = device->runtime, .options = options};
  CA_TRY(open_libsndfile(self.runtime, &self.lib));
  CA_TRY(open_file(&self, path));
  CA_TRY(check_dtype(&self));
  CA_TRY(read_frames(&self));
  CA_TRY(check_complete(&self));
  *rate = self.info.samplerate;
  ca_shape shape = {self.info.channels > 1 ? 2 : 1, {self.frames, self.info.channels}};
  return ca_array_upload(device, options.dtype, &shape, self.samples, samples);
}
