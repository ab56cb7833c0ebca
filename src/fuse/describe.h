// Says in words what is fused into a kernel.
#ifndef CA_FUSE_DESCRIBE_H
#define CA_FUSE_DESCRIBE_H

#include "device/kernel.h"

// Appends a line for each hole that moves elements: "load: read float32, multiply, sqrt".
void ca_describe_holes(const ca_kernel *kernel, ca_text *text);

#endif
