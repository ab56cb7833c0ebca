#include "device/fork.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Only a new child writes this, while it has one thread.
static bool has_forked;

static void note_fork(void) { has_forked = true; }
static void register_handler(void) { pthread_atfork(NULL, NULL, note_fork); }

void ca_watch_for_fork(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_handler);
}

#ifdef __GLIBC__
static void leave_if_forked(int status, void *unused) {
  (void)unused;
  if (!has_forked) return;
  fflush(NULL);
  _exit(status);
}

void ca_cut_exit_short_after_fork(void) { on_exit(leave_if_forked, NULL); }
#else
void ca_cut_exit_short_after_fork(void) {}
#endif

bool ca_has_forked(void) { return has_forked; }

ca_status ca_check_not_forked(ca_runtime *runtime) {
  if (!has_forked) return CA_OK;
  return CA_FAIL(runtime, CA_DEVICE_FAILED,
                 "OpenCL does not work in the child of a fork: fork before the first use of a "
                 "device, or start a new program");
}
