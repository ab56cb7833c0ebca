// What is wrong with a text, and where. Offsets count bytes from its start.
#ifndef CA_TEMPLATE_FAULT_H
#define CA_TEMPLATE_FAULT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ca_fault {
  size_t offset;
  char reason[160];
  bool names_opener; // the reason goes on with the place of a bracket left open
  size_t opener;
} ca_fault;

// Returns false, so that a check can end with `return ca_refuse(...)`.
bool ca_refuse(ca_fault *fault, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
