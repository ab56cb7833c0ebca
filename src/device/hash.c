#include "device/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

ca_hash ca_hash_add(ca_hash hash, const void *bytes, size_t size) {
  XXH128_hash_t added = XXH3_128bits(bytes, size);
  uint64_t both[] = {hash.low, hash.high, added.low64, added.high64};
  XXH128_hash_t joined = XXH3_128bits(both, sizeof both);
  return (ca_hash){joined.low64, joined.high64};
}

ca_hash ca_hash_add_string(ca_hash hash, const char *string) {
  return ca_hash_add(hash, string, strlen(string));
}
