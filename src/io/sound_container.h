// What a sound file's own framing says, before libsndfile sees it. That library quietly shortens a
// length that the file can't hold, and its MP3 decoder prints.
#ifndef CA_IO_SOUND_CONTAINER_H
#define CA_IO_SOUND_CONTAINER_H

#include "io/file.h"

// Refuses every format in which a cut can't be found. In FLAC, only decoding finds it.
ca_status ca_sound_inspect(ca_runtime *runtime, FILE *file, int64_t size, bool *is_cut);

#endif
