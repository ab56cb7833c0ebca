// A driver's threads do not survive fork, so a child that called it would hang. It is refused.
#ifndef CA_DEVICE_FORK_H
#define CA_DEVICE_FORK_H

#include "device/status.h"

// Comes before the process's first use of a driver.
void ca_watch_for_fork(void);
// Makes a child's exit skip the handlers that are registered by now. Intel's CPU driver has one
// that waits for its threads.
void ca_cut_exit_short_after_fork(void);
bool ca_has_forked(void);
ca_status ca_check_not_forked(ca_runtime *runtime);

#endif
