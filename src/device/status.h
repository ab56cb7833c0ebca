// How the core reports failure: a status, with its message left in the runtime.
#ifndef CA_DEVICE_STATUS_H
#define CA_DEVICE_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ca_status {
  CA_OK,
  CA_BAD_INPUT,
  CA_NO_MEMORY, // worth a retry once garbage is collected
  CA_DEVICE_FAILED,
} ca_status;

typedef struct ca_runtime ca_runtime;

void ca_set_message(ca_runtime *runtime, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Macros, so that static analysis sees which status comes back.
#define CA_FAIL(runtime, status, ...) (ca_set_message(runtime, __VA_ARGS__), status)
#define CA_NO_HOST_MEMORY(runtime) CA_FAIL(runtime, CA_NO_MEMORY, "not enough host memory")

#define CA_TRY(call)                                                                               \
  do {                                                                                             \
    ca_status tried_ = (call);                                                                     \
    if (tried_ != CA_OK) return tried_;                                                            \
  } while (0)

// Turns an OpenCL error code into a status.
ca_status ca_check_cl(ca_runtime *runtime, int32_t code, const char *action);

typedef struct ca_label {
  char text[192];
} ca_label;

// "1.5 GiB", for messages.
ca_label ca_bytes_label(double bytes);

#define CA_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static inline int64_t ca_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t ca_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t ca_divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t ca_round_up(int64_t a, int64_t b) { return ca_divide_up(a, b) * b; }
static inline int ca_log2_up(int64_t n) { return n <= 1 ? 0 : 64 - __builtin_clzll(n - 1); }
static inline int64_t ca_power_of_two_up(int64_t n) { return (int64_t)1 << ca_log2_up(n); }

#endif
