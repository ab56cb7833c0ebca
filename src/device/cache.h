// What operations keep on a device between calls, such as tables and plans. The entries used
// longest ago go first, so that their number and their bytes stay within a bound.
#ifndef CA_DEVICE_CACHE_H
#define CA_DEVICE_CACHE_H

#include "device/device.h"
#include "device/hash.h"

typedef struct ca_cached {
  ca_hash key;
  void *object;
  void (*destroy)(void *object);
  int64_t bytes; // of the device's memory
} ca_cached;

// NULL if there is none. The object lasts until the next ca_cache_add or ca_cache_free.
void *ca_cache_find(ca_device *device, ca_hash key);
// Takes the object over, and destroys it at once if it cannot be kept.
void ca_cache_add(ca_device *device, ca_cached entry);
void ca_cache_free(ca_device *device);

#endif
