#include "io/sound.h"

#include "fuse/node.h"
#include "io/libsndfile.h"
#include "io/mp3.h"
#include "io/sound_container.h"

#include <fcntl.h>
#include <stdlib.h>

enum { FIRST_BLOCK_SAMPLES = 1 << 16 };

const char *const ca_sound_extensions[] = {"wav",  "flac", "mp3",  "ogg",  "oga",
                                           "opus", "aif",  "aiff", "aifc", "au",
                                           "snd",  "caf",  "w64",  "rf64", NULL};

typedef struct reader {
  libsndfile lib;
  ca_runtime *runtime;
  SNDFILE *file;
  SF_INFO info;
  ca_decoded_sound sound;
} reader;

bool ca_sound_has_dtype(ca_dtype dtype) {
  return dtype == CA_INT16 || dtype == CA_INT32 || ca_dtype_kind(dtype) == CA_REAL;
}

// libsndfile owns its copy of the descriptor, and closes it even if it fails.
static ca_status open_file(reader *self, FILE *file) {
  int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) return ca_system_failure(self->runtime);
  self->file = self->lib.sf_open_fd(descriptor, SFM_READ, &self->info, SF_TRUE);
  if (self->file) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "%s sound file: %s",
                 self->sound.is_cut ? "truncated or damaged" : "damaged",
                 self->lib.sf_strerror(NULL));
}

static sf_count_t read_block(const reader *self, void *into, sf_count_t frames) {
  switch (self->sound.dtype) {
  case CA_INT16: return self->lib.sf_readf_short(self->file, into, frames);
  case CA_INT32: return self->lib.sf_readf_int(self->file, into, frames);
  case CA_FLOAT32: return self->lib.sf_readf_float(self->file, into, frames);
  default: return self->lib.sf_readf_double(self->file, into, frames);
  }
}

// The buffer grows with what is decoded, never with what the header claims.
static ca_status read_frames(reader *self) {
  ca_decoded_sound *sound = &self->sound;
  int64_t frame_bytes = (int64_t)sound->channels * ca_dtype_size(sound->dtype);
  for (;;) {
    int64_t block = ca_max(sound->frames, ca_divide_up(FIRST_BLOCK_SAMPLES, sound->channels));
    block = ca_min(block, self->info.frames - sound->frames);
    if (block <= 0) return CA_OK;
    char *grown = realloc(sound->samples, (sound->frames + block) * frame_bytes);
    if (!grown) return CA_NO_HOST_MEMORY(self->runtime);
    sound->samples = grown;
    sf_count_t count = read_block(self, grown + sound->frames * frame_bytes, block);
    sound->frames += count;
    if (count < block || self->lib.sf_error(self->file)) return CA_OK;
  }
}

// libsndfile would round such samples to -1, 0 and 1.
static ca_status check_dtype(const reader *self) {
  int encoding = self->info.format & SF_FORMAT_SUBMASK;
  if (ca_dtype_kind(self->sound.dtype) == CA_REAL ||
      (encoding != SF_FORMAT_FLOAT && encoding != SF_FORMAT_DOUBLE))
    return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "its samples are floats, which can't load as %s",
                 ca_dtype_name(self->sound.dtype));
}

static ca_status decode_with_libsndfile(reader *self, FILE *file) {
  CA_TRY(open_file(self, file));
  CA_TRY(check_dtype(self));
  self->sound.channels = self->info.channels;
  self->sound.rate = self->info.samplerate;
  CA_TRY(read_frames(self));
  bool is_short = self->info.frames != SF_COUNT_MAX && self->sound.frames < self->info.frames;
  self->sound.is_cut |= is_short;
  if (is_short || !self->lib.sf_error(self->file)) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "damaged sound file: %s",
                 self->lib.sf_strerror(self->file));
}

static ca_status decode(reader *self, const char *path) {
  CA_SCOPED_FILE(file);
  int64_t size = 0;
  ca_sound_framing framing;
  CA_TRY(open_libsndfile(self->runtime, &self->lib));
  CA_TRY(ca_file_open(self->runtime, path, &file, &size));
  CA_TRY(ca_sound_inspect(self->runtime, file, size, &framing));
  self->sound.is_cut = framing.is_cut;
  return framing.is_mp3 ? ca_mp3_decode(self->runtime, fileno(file), &self->sound)
                        : decode_with_libsndfile(self, file);
}

static void close_reader(reader *self) {
  if (self->file) self->lib.sf_close(self->file);
  free(self->sound.samples);
}

ca_status ca_sound_load(ca_device *device, const char *path, ca_sound_options options,
                        ca_array *samples, int *rate) {
  __attribute__((cleanup(close_reader)))
  reader self = {.runtime = device->runtime, .sound.dtype = options.dtype};
  const ca_decoded_sound *sound = &self.sound;
  CA_TRY(decode(&self, path));
  if (sound->is_cut && !options.is_partial)
    return CA_FAIL(self.runtime, CA_BAD_INPUT,
                   "truncated or damaged after %lld frames; {partial = true} loads those",
                   (long long)sound->frames);
  *rate = sound->rate;
  ca_shape shape = {sound->channels > 1 ? 2 : 1, {sound->frames, sound->channels}};
  CA_SCOPED_ARRAY(decoded);
  CA_TRY(ca_array_upload(device, sound->dtype, &shape, sound->samples, &decoded));
  return ca_cast(&decoded, options.dtype, samples);
}
