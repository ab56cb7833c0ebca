#include "device/cache.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 128, MEMORY_SHARE = 16 };

struct ca_cache {
  ca_cached entries[MOST_ENTRIES]; // the latest used first
  int count;
  int64_t bytes;
};

static void put_first(struct ca_cache *cache, ca_cached entry, int gap) {
  memmove(cache->entries + 1, cache->entries, gap * sizeof entry);
  cache->entries[0] = entry;
}

static void drop_oldest(struct ca_cache *cache) {
  ca_cached *oldest = &cache->entries[--cache->count];
  cache->bytes -= oldest->bytes;
  oldest->destroy(oldest->object);
}

void *ca_cache_find(ca_device *device, ca_hash key) {
  struct ca_cache *cache = device->cache;
  for (int at = 0; cache && at < cache->count; at++)
    if (ca_hash_equal(cache->entries[at].key, key)) {
      put_first(cache, cache->entries[at], at);
      return cache->entries[0].object;
    }
  return NULL;
}

void ca_cache_add(ca_device *device, ca_cached entry) {
  int64_t room = device->profile.memory / MEMORY_SHARE - entry.bytes;
  if (!device->cache) device->cache = calloc(1, sizeof *device->cache);
  struct ca_cache *cache = device->cache;
  if (!cache || room < 0) {
    entry.destroy(entry.object);
    return;
  }
  while (cache->count == MOST_ENTRIES || cache->bytes > room) drop_oldest(cache);
  put_first(cache, entry, cache->count++);
  cache->bytes += entry.bytes;
}

void ca_cache_free(ca_device *device) {
  while (device->cache && device->cache->count > 0) drop_oldest(device->cache);
  free(device->cache);
  device->cache = NULL;
}
