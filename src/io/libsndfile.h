// The functions of libsndfile that loading and saving use.
#ifndef CA_IO_LIBSNDFILE_H
#define CA_IO_LIBSNDFILE_H

#include "device/shared_library.h"

#include <sndfile.h>

// clang-format off
#define CA_SNDFILE_FUNCTIONS(X) \
  X(sf_open_fd) X(sf_close) X(sf_error) X(sf_strerror) X(sf_command) \
  X(sf_readf_short) X(sf_readf_int) X(sf_readf_float) X(sf_readf_double) \
  X(sf_write_short) X(sf_write_int) X(sf_write_float) X(sf_write_double)
// clang-format on
CA_SHARED_LIBRARY(libsndfile, CA_SNDFILE_FUNCTIONS, "libsndfile1", "libsndfile.so.1")

#endif
