// Gives pending arrays their contents.
#ifndef CA_FUSE_EVALUATE_H
#define CA_FUSE_EVALUATE_H

#include "fuse/node.h"

// Queues the work, so that the array has a buffer. After a failure it is pending as before.
ca_status ca_evaluate(const ca_array *array);
ca_status ca_evaluate_node(ca_node *node);

// Finds the pending algorithm from which element-wise work alone makes all of `array`, so that the
// array's one reader can run both in its own kernel. Without one, the sink's source is NULL.
ca_status ca_find_source(const ca_array *array, ca_sink *sink);

// An evaluated array whose buffer holds exactly these elements in order, and then its padding: this
// one, or a copy.
ca_status ca_evaluate_whole(const ca_array *array, ca_array *result);
// The array, or a copy, evaluated and with its elements in order somewhere in its buffer.
ca_status ca_evaluate_contiguous(const ca_array *array, ca_array *result);
// Reads the elements to the host, row-major.
ca_status ca_download(const ca_array *array, void *bytes);

// Evaluates the arrays that would take less memory than the inputs which only they keep alive.
void ca_settle(ca_runtime *runtime);

#endif
