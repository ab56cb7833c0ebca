// Keys for the caches. At 128 bits, equal hashes stand for equal inputs.
#ifndef CA_DEVICE_HASH_H
#define CA_DEVICE_HASH_H

#include "device/status.h"

typedef struct ca_hash {
  uint64_t low, high;
} ca_hash;

// The hash of what `hash` stood for, followed by these bytes. Start from {0}.
ca_hash ca_hash_add(ca_hash hash, const void *bytes, size_t size);
ca_hash ca_hash_add_string(ca_hash hash, const char *string);

static inline bool ca_hash_equal(ca_hash a, ca_hash b) {
  return a.low == b.low && a.high == b.high;
}

#endif
