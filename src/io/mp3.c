#include "io/mp3.h"

#include "device/shared_library.h"
#include "template/text.h"

#include <mpg123.h>

// clang-format off
#define MPG123_FUNCTIONS(X) \
  X(mpg123_new) X(mpg123_delete) X(mpg123_param) X(mpg123_format_none) X(mpg123_format2) \
  X(mpg123_open_fd) X(mpg123_getformat) X(mpg123_length) X(mpg123_decode_frame)
// clang-format on
CA_SHARED_LIBRARY(libmpg123, MPG123_FUNCTIONS, "libmpg123", "libmpg123.so.0")

typedef struct decoder {
  libmpg123 lib;
  mpg123_handle *handle;
} decoder;

static void close_decoder(decoder *self) {
  if (self->handle) self->lib.mpg123_delete(self->handle);
}

// Without the file's size, the library gives a length only where the file states one, and takes a
// last frame that is cut for a fault.
static bool start(const decoder *self, int descriptor, ca_dtype dtype) {
  enum {
    ANY_RATE = 0,
    FLAGS = MPG123_QUIET | MPG123_GAPLESS | MPG123_NO_RESYNC | MPG123_NO_PEEK_END
  };
  int encoding = dtype == CA_INT16   ? MPG123_ENC_SIGNED_16
                 : dtype == CA_INT32 ? MPG123_ENC_SIGNED_32
                                     : MPG123_ENC_FLOAT_32;
  const libmpg123 *lib = &self->lib;
  return lib->mpg123_param(self->handle, MPG123_FLAGS, FLAGS, 0) == MPG123_OK &&
         lib->mpg123_format_none(self->handle) == MPG123_OK &&
         lib->mpg123_format2(self->handle, ANY_RATE, MPG123_MONO | MPG123_STEREO, encoding) ==
             MPG123_OK &&
         lib->mpg123_open_fd(self->handle, descriptor) == MPG123_OK;
}

// Returns the library's code for what ended the frames.
static int decode_frames(const decoder *self, ca_text *samples) {
  int code = MPG123_OK;
  while (code == MPG123_OK && !samples->failed) {
    unsigned char *bytes;
    size_t size = 0;
    code = self->lib.mpg123_decode_frame(self->handle, NULL, &bytes, &size);
    if (size > 0) ca_text_append(samples, (const char *)bytes, size);
  }
  return code;
}

ca_status ca_mp3_decode(ca_runtime *runtime, int descriptor, ca_decoded_sound *sound) {
  __attribute__((cleanup(close_decoder))) decoder self = {0};
  CA_TRY(open_libmpg123(runtime, &self.lib));
  if (!(self.handle = self.lib.mpg123_new(NULL, NULL))) return CA_NO_HOST_MEMORY(runtime);
  if (sound->dtype == CA_FLOAT64) sound->dtype = CA_FLOAT32;
  long rate;
  if (!start(&self, descriptor, sound->dtype) ||
      self.lib.mpg123_getformat(self.handle, &rate, &sound->channels, NULL) != MPG123_OK)
    return CA_FAIL(runtime, CA_BAD_INPUT, "truncated or damaged MP3 file: no frame can be read");
  int64_t stated = self.lib.mpg123_length(self.handle);
  if (stated <= 0) stated = -1; // the file states none
  ca_text samples = {0};
  int code = decode_frames(&self, &samples);
  sound->samples = samples.bytes;
  if (samples.failed) return CA_NO_HOST_MEMORY(runtime);
  if (code == MPG123_NEW_FORMAT)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "its rate or its channels change, which is not supported");
  sound->rate = (int)rate;
  sound->frames = (int64_t)samples.length / sound->channels / ca_dtype_size(sound->dtype);
  // Programs append all kinds of tags, so what follows the stated length may be anything.
  sound->is_cut = sound->frames < stated || (code != MPG123_DONE && sound->frames != stated);
  return CA_OK;
}
