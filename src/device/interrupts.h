// Ctrl-C goes to a terminal's whole process group. PoCL runs the system's linker as a child, and
// aborts the process if that dies. A child inherits its thread's blocked signals, so SIGINT is held
// back while a driver starts its threads or links; the host gets it afterwards.
#ifndef CA_DEVICE_INTERRUPTS_H
#define CA_DEVICE_INTERRUPTS_H

#include <signal.h>
#include <stddef.h>

static inline sigset_t ca_hold_interrupts(void) {
  sigset_t held, before;
  sigemptyset(&held);
  sigaddset(&held, SIGINT);
  pthread_sigmask(SIG_BLOCK, &held, &before);
  return before;
}

static inline void ca_restore_signals(const sigset_t *before) {
  pthread_sigmask(SIG_SETMASK, before, NULL);
}

// Until the end of the scope.
#define CA_HOLD_INTERRUPTS                                                                         \
  __attribute__((cleanup(ca_restore_signals), unused)) sigset_t signals_ = ca_hold_interrupts()

#endif
