// Compiled programs on disk. The cache is disposable, so any failure here only costs a build.
#ifndef CA_DEVICE_DISK_CACHE_H
#define CA_DEVICE_DISK_CACHE_H

#include "device/hash.h"

// Returns memory to free, or NULL for an entry that is absent or damaged.
unsigned char *ca_disk_cache_read(ca_hash key, size_t *size);
void ca_disk_cache_write(ca_hash key, const unsigned char *bytes, size_t size);
// Removes the least recently used entries beyond the cache's bound.
void ca_disk_cache_prune(void);

#endif
