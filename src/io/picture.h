// Reads and writes PNG files with libpng. A picture is {height, width} or {height, width, channels}
// of uint8 or uint16, with the file's own values: no gamma or colour profile is applied.
#ifndef CA_IO_PICTURE_H
#define CA_IO_PICTURE_H

#include "array/array.h"

#include <stdio.h>

ca_status ca_picture_load(ca_device *device, const char *path, ca_array *pixels);
// Refuses an array that is no picture. A bool one is black and white.
ca_status ca_picture_check(const ca_array *pixels);
ca_status ca_picture_write(FILE *file, const ca_array *pixels);
ca_status ca_picture_save(const char *path, const ca_array *pixels);

#endif
