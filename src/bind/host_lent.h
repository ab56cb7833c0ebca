// What a host has lent, and what must hold of it whenever the script gets it.
#ifndef CA_BIND_HOST_LENT_H
#define CA_BIND_HOST_LENT_H

#include "bind/bind.h"
#include "device/loan.h"

// The bytes from `first` to before `end`.
typedef struct ca_region {
  cl_mem buffer; // never a sub-buffer; NULL makes the other two the host's addresses
  uintptr_t first, end;
} ca_region;

// The storage of every loan.
typedef struct ca_lent {
  ca_storage storage;
  ca_array view; // what the host lent of it, as a borrowed view
  ca_region region;
} ca_lent;

static inline ca_lent *ca_lent_of(const ca_loan *loan) { return (ca_lent *)loan->storage; }

// Raises if the script holds some of the region through another loan, and can write through either.
// It may collect garbage, which ends loans.
void ca_check_unshared(lua_State *L, ca_region region, bool writes);
// Refuses booleans that are neither 0 nor 1. For those it waits for the device.
ca_status ca_check_lent_values(const ca_lent *lent);

#endif
