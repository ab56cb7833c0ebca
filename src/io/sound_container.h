// What a sound file's own framing says, before libsndfile sees it. That library quietly shortens a
// length that the file can't hold.
#ifndef CA_IO_SOUND_CONTAINER_H
#define CA_IO_SOUND_CONTAINER_H

#include "io/file.h"

typedef struct ca_sound_framing {
  bool is_mp3;
  bool is_cut; // in FLAC and MP3, only decoding finds that
} ca_sound_framing;

// Refuses every format in which a cut can't be found.
ca_status ca_sound_inspect(ca_runtime *runtime, FILE *file, int64_t size,
                           ca_sound_framing *framing);

#endif
