// A driver's threads do not survive fork, so a child that called it would hang. It is refused.
#ifndef CA_DEVICE_FORK_H
#define CA_DEVICE_FORK_H

#include "device/status.h"

// Comes before the process's first use of a driver.
void ca_watch_for_fork(void);
bool ca_has_forked(void);
ca_status ca_check_not_forked(ca_runtime *runtime);

#endif
