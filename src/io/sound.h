// Reads and writes sound files.
#ifndef CA_IO_SOUND_H
#define CA_IO_SOUND_H

#include "array/array.h"

typedef struct ca_sound_options {
  ca_dtype dtype;  // one that ca_sound_has_dtype accepts
  bool is_partial; // a file that was cut off gives the frames before the cut
} ca_sound_options;

// In lower case and without dots. NULL ends the list.
extern const char *const ca_sound_extensions[];

bool ca_sound_has_dtype(ca_dtype dtype);

// The samples have the shape {frames} or {frames, channels}. A fault of the file gives
// CA_BAD_INPUT.
ca_status ca_sound_load(ca_device *device, const char *path, ca_sound_options options,
                        ca_array *samples, int *rate);

// What a decoder gives. It starts as {0} but for the dtype that is wanted.
typedef struct ca_decoded_sound {
  ca_dtype dtype;
  char *samples;
  int64_t frames;
  int channels, rate;
  bool is_cut;
} ca_decoded_sound;

typedef struct ca_sound_encoding {
  const char *extension;
  int64_t rate;
  int64_t bits; // of an integer sample; 0 keeps as much of the dtype as the format can
} ca_sound_encoding;

// Refuses samples or an encoding that no file could have.
ca_status ca_sound_check(const ca_array *samples, ca_sound_encoding encoding);
ca_status ca_sound_save(const char *path, const ca_array *samples, ca_sound_encoding encoding);

#endif
