#include "device/profile.h"

#include "device/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// clang-format off
#define NUMBER(name) {#name, offsetof(ca_profile, name), false}
#define SWITCH(name) {#name, offsetof(ca_profile, name), true}
const ca_profile_field ca_profile_fields[] = {
    SWITCH(cpu_shaped), NUMBER(group), NUMBER(local_bytes), NUMBER(large_local_bytes),
    NUMBER(compute_units), SWITCH(forward_progress), SWITCH(inline_ptx), SWITCH(fp64),
    SWITCH(wide_index), NUMBER(memory), SWITCH(fuse), {0}};
// clang-format on

int64_t ca_profile_get(const ca_profile *profile, const ca_profile_field *field) {
  return *(const int64_t *)((const char *)profile + field->offset);
}

static ca_profile most_allowed(const ca_device *device) {
  ca_profile most = device->natural_profile;
  most.cpu_shaped = most.forward_progress = most.wide_index = 1;
  most.compute_units = 1024;
  most.large_local_bytes = ca_max(most.large_local_bytes, most.local_bytes);
  return most;
}

ca_status ca_profile_set(ca_device *device, const char *name, int64_t value) {
  static const ca_profile least = {
      .group = 1, .local_bytes = 16384, .compute_units = 1, .memory = CA_LEAST_MEMORY};
  const ca_profile_field *field = ca_profile_fields;
  while (field->name && strcmp(field->name, name) != 0) field++;
  if (!field->name) return CA_FAIL(device->runtime, CA_BAD_INPUT, "unknown setting '%s'", name);
  ca_profile most = most_allowed(device);
  int64_t low = ca_profile_get(&least, field), high = ca_profile_get(&most, field);
  if (value < low || value > high)
    return CA_FAIL(device->runtime, CA_BAD_INPUT,
                   "%s must be from %" PRId64 " to %" PRId64 " on this device, not %" PRId64, name,
                   low, high, value);
  if (field->offset == offsetof(ca_profile, group) && value != ca_power_of_two_up(value))
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "group must be a power of two");
  *(int64_t *)((char *)&device->profile + field->offset) = value;
  return CA_OK;
}

ca_status ca_profile_parse(ca_device *device, const char *settings) {
  while (*settings) {
    char name[32];
    int64_t value;
    int length;
    if (sscanf(settings, " %31[a-z0-9_] = %18" SCNd64 " %n", name, &value, &length) != 2)
      return CA_FAIL(device->runtime, CA_BAD_INPUT, "expected name=integer at '%s'", settings);
    CA_TRY(ca_profile_set(device, name, value));
    settings += length + (settings[length] == ',');
  }
  return CA_OK;
}
