#include "io/sound.h"

#include "io/chunks.h"
#include "io/file.h"
#include "io/libsndfile.h"

#include <math.h>
#include <string.h>

enum { MOST_CHANNELS = 1024, MOST_FLAC_CHANNELS = 8 };
// The length fields of WAV and AIFF have 32 bits, and count the header too.
static const int64_t most_short_form_bytes = UINT32_MAX - 65536;

static const struct container {
  const char *extension;
  int format;
} containers[] = {{"wav", SF_FORMAT_WAV},  {"flac", SF_FORMAT_FLAC}, {"aiff", SF_FORMAT_AIFF},
                  {"aif", SF_FORMAT_AIFF}, {"w64", SF_FORMAT_W64},   {"rf64", SF_FORMAT_RF64}};

typedef struct writer {
  libsndfile lib;
  ca_runtime *runtime;
  SNDFILE *file;
  ca_dtype dtype;
  int bits; // 0 for floats
} writer;

static int container_of(ca_sound_encoding encoding) {
  for (int c = 0; c < CA_COUNT(containers); c++)
    if (strcmp(containers[c].extension, encoding.extension) == 0) return containers[c].format;
  return 0;
}

static int64_t channels_of(const ca_array *samples) {
  return samples->shape.ndim == 2 ? samples->shape.dims[1] : 1;
}

static int bits_of(ca_dtype dtype, ca_sound_encoding encoding) {
  if (encoding.bits) return (int)encoding.bits;
  if (dtype == CA_INT16) return 16;
  if (container_of(encoding) == SF_FORMAT_FLAC) return 24;
  return dtype == CA_INT32 ? 32 : 0;
}

static ca_status check_encoding(ca_runtime *runtime, ca_sound_encoding encoding) {
  bool is_flac = container_of(encoding) == SF_FORMAT_FLAC;
  if (!container_of(encoding))
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "sound saves as .wav, .flac, .aiff, .w64 or .rf64, not .%s", encoding.extension);
  if (encoding.rate < 1 || encoding.rate > INT32_MAX)
    return CA_FAIL(runtime, CA_BAD_INPUT, "sound needs its frames a second, as in {rate = 44100}");
  int64_t bits = encoding.bits;
  if (bits == 0 || bits == 16 || bits == 24 || (bits == 32 && !is_flac)) return CA_OK;
  return CA_FAIL(runtime, CA_BAD_INPUT, "bits must be %s", is_flac ? "16 or 24" : "16, 24 or 32");
}

ca_status ca_sound_check(const ca_array *samples, ca_sound_encoding encoding) {
  ca_runtime *runtime = ca_array_runtime(samples);
  int container = container_of(encoding), bits = bits_of(samples->dtype, encoding);
  int most_channels = container == SF_FORMAT_FLAC ? MOST_FLAC_CHANNELS : MOST_CHANNELS;
  CA_TRY(check_encoding(runtime, encoding));
  if (!ca_sound_has_dtype(samples->dtype))
    return CA_FAIL(runtime, CA_BAD_INPUT, "sound is float32, float64, int16 or int32, not %s",
                   ca_dtype_name(samples->dtype));
  if (samples->shape.ndim < 1 || samples->shape.ndim > 2 || channels_of(samples) < 1 ||
      channels_of(samples) > most_channels)
    return CA_FAIL(runtime, CA_BAD_INPUT, "sound is {frames} or {frames, 1 to %d channels}, not %s",
                   most_channels, ca_shape_label(&samples->shape).text);
  int64_t bytes = ca_array_size(samples) * (bits ? bits / 8 : ca_dtype_size(samples->dtype));
  if (bytes > most_short_form_bytes && (container == SF_FORMAT_WAV || container == SF_FORMAT_AIFF))
    return CA_FAIL(runtime, CA_BAD_INPUT, "a .%s file holds under 4 GiB: save as .w64 or .rf64",
                   encoding.extension);
  return CA_OK;
}

static int subformat(const writer *self) {
  switch (self->bits) {
  case 16: return SF_FORMAT_PCM_16;
  case 24: return SF_FORMAT_PCM_24;
  case 32: return SF_FORMAT_PCM_32;
  default: return self->dtype == CA_FLOAT32 ? SF_FORMAT_FLOAT : SF_FORMAT_DOUBLE;
  }
}

// Turns floats into int32 in place. libsndfile would wrap what is too loud, and scale by one less
// than it does when loading.
static ca_status quantize(const writer *self, char *bytes, int64_t count) {
  double scale = ldexp(1, self->bits - 1), widen = ldexp(1, 32 - self->bits);
  for (int64_t i = 0; i < count; i++) {
    double value = self->dtype == CA_FLOAT32 ? ((float *)bytes)[i] : ((double *)bytes)[i];
    if (!(fabs(value) <= 1))
      return CA_FAIL(self->runtime, CA_BAD_INPUT, "%d-bit samples can't hold %s", self->bits,
                     isnan(value) ? "NaN" : "values outside [-1, 1]: scale them, or :clip(-1, 1)");
    int32_t sample = (int32_t)(fmin(rint(value * scale), scale - 1) * widen);
    memcpy(bytes + i * sizeof sample, &sample, sizeof sample);
  }
  return CA_OK;
}

static ca_status write_chunk(const writer *self, void *bytes, int64_t count) {
  bool quantizes = self->bits && ca_dtype_kind(self->dtype) == CA_REAL;
  if (quantizes) CA_TRY(quantize(self, bytes, count));
  int64_t written;
  switch (quantizes ? CA_INT32 : self->dtype) {
  case CA_INT16: written = self->lib.sf_write_short(self->file, bytes, count); break;
  case CA_INT32: written = self->lib.sf_write_int(self->file, bytes, count); break;
  case CA_FLOAT32: written = self->lib.sf_write_float(self->file, bytes, count); break;
  default: written = self->lib.sf_write_double(self->file, bytes, count);
  }
  if (written == count) return CA_OK;
  return CA_FAIL(self->runtime, CA_BAD_INPUT, "%s", self->lib.sf_strerror(self->file));
}

static ca_status write_samples(const writer *self, const ca_array *samples) {
  CA_SCOPED_CHUNKS(chunks);
  CA_TRY(ca_chunks_open(samples, channels_of(samples), &chunks));
  // Otherwise a FLAC file of no frames would get no header either.
  self->lib.sf_command(self->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
  while (ca_chunks_remain(&chunks)) {
    CA_TRY(ca_chunks_next(&chunks));
    CA_TRY(write_chunk(self, chunks.bytes, chunks.size / ca_dtype_size(self->dtype)));
  }
  return CA_OK;
}

ca_status ca_sound_save(const char *path, const ca_array *samples, ca_sound_encoding encoding) {
  CA_SCOPED_OUTPUT(output);
  writer self = {.runtime = ca_array_runtime(samples),
                 .dtype = samples->dtype,
                 .bits = bits_of(samples->dtype, encoding)};
  SF_INFO info = {.samplerate = (int)encoding.rate,
                  .channels = (int)channels_of(samples),
                  .format = container_of(encoding) | subformat(&self)};
  CA_TRY(open_libsndfile(self.runtime, &self.lib));
  CA_TRY(ca_output_open(self.runtime, path, &output));
  if (!(self.file = self.lib.sf_open_fd(fileno(output.file), SFM_WRITE, &info, SF_FALSE)))
    return CA_FAIL(self.runtime, CA_BAD_INPUT, "%s", self.lib.sf_strerror(NULL));
  ca_status status = write_samples(&self, samples);
  if (self.lib.sf_close(self.file) != 0 && status == CA_OK) return ca_system_failure(self.runtime);
  return status == CA_OK ? ca_output_commit(&output) : status;
}
