// Writes the OpenCL C of a kernel's holes.
#ifndef CA_FUSE_SOURCE_H
#define CA_FUSE_SOURCE_H

#include "device/kernel.h"

// The recipe is an array of ca_step.
ca_preamble_writer ca_render_steps;

#endif
