// Decodes MP3 with libmpg123. libsndfile does so too, but lets it print, and hides its faults.
#ifndef CA_IO_MP3_H
#define CA_IO_MP3_H

#include "io/sound.h"

// Fills `sound`, whose samples the caller frees even after a failure. float64 gives float32.
ca_status ca_mp3_decode(ca_runtime *runtime, int descriptor, ca_decoded_sound *sound);

#endif
