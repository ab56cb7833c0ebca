// clarray: device arrays for Lua 5.4, as a C or C++ host sees them. The manual is embedding.md.
//
//   luaL_requiref(L, "clarray", luaopen_clarray, 0);
//
// No other function here raises a Lua error or yields. One that fails leaves the stack and its
// results as they were, and clarray_error says why. `L` is any coroutine of a state that has opened
// the module; as always in Lua, only one thread may use a state at a time.
#ifndef CLARRAY_H
#define CLARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CLARRAY_API __attribute__((visibility("default")))

// Named by their tags, so that a host includes only the headers that it uses itself.
struct lua_State;
struct _cl_mem;           // NOLINT: cl_mem points to this
struct _cl_command_queue; // NOLINT: and cl_command_queue to this
struct DLManagedTensor;

CLARRAY_API int luaopen_clarray(struct lua_State *L);

typedef enum clarray_status {
  CLARRAY_OK,
  CLARRAY_BAD_INPUT,
  CLARRAY_NO_MEMORY, // on the host, on the device or within the quota
  CLARRAY_DEVICE_FAILED,
} clarray_status;

// The message of the state's last failed call, valid until the next one. Never NULL.
CLARRAY_API const char *clarray_error(struct lua_State *L);

// ---- Limits ----

// Bounds the bytes of all the state's device buffers together. At least 1 MiB, or 0 for no bound.
CLARRAY_API clarray_status clarray_set_quota(struct lua_State *L, size_t bytes);
// Denies scripts raw kernels, compiled loops, files and device settings, for good.
CLARRAY_API clarray_status clarray_restrict(struct lua_State *L);

// ---- Copies ----

typedef enum clarray_dtype {
  CLARRAY_BOOL, // one byte, 0 or 1
  CLARRAY_INT8,
  CLARRAY_INT16,
  CLARRAY_INT32,
  CLARRAY_INT64,
  CLARRAY_UINT8,
  CLARRAY_UINT16,
  CLARRAY_UINT32,
  CLARRAY_UINT64,
  CLARRAY_FLOAT32,
  CLARRAY_FLOAT64,
  CLARRAY_COMPLEX64,
  CLARRAY_COMPLEX128,
} clarray_dtype;

enum { CLARRAY_MOST_AXES = 8 };

// Where an array's elements lie in a block of memory. The offset and strides count elements.
typedef struct clarray_layout {
  clarray_dtype dtype;
  int ndim;
  int64_t shape[CLARRAY_MOST_AXES];
  int64_t offset;
  bool strided; // false means row-major, whatever `strides` holds
  int64_t strides[CLARRAY_MOST_AXES];
} clarray_layout;

static inline clarray_layout clarray_vector(clarray_dtype dtype, int64_t length) {
  clarray_layout layout = {dtype, 1, {length}, 0, false, {0}};
  return layout;
}

// Pushes a copy of the elements that `layout` finds in `size` bytes, on the current device.
CLARRAY_API clarray_status clarray_push(struct lua_State *L, const void *bytes, size_t size,
                                        const clarray_layout *layout);
// Gives the dtype and shape of the array at `index`, as a row-major layout. Computes nothing.
CLARRAY_API clarray_status clarray_describe(struct lua_State *L, int index, clarray_layout *layout);
// Computes the array at `index`, and writes it row-major as `dtype`. It must fill `size` exactly.
CLARRAY_API clarray_status clarray_read(struct lua_State *L, int index, clarray_dtype dtype,
                                        void *bytes, size_t size);
// Waits for the work that is queued on all the state's devices.
CLARRAY_API clarray_status clarray_sync(struct lua_State *L);

// ---- The host's OpenCL ----

// Makes an in-order queue, with its context and device, the current device. Retains them.
CLARRAY_API clarray_status clarray_adopt(struct lua_State *L, struct _cl_command_queue *queue);
// The current device's queue, which lasts as long as the state.
CLARRAY_API clarray_status clarray_get_queue(struct lua_State *L, struct _cl_command_queue **queue);

typedef enum clarray_access { CLARRAY_READ_ONLY, CLARRAY_READ_WRITE } clarray_access;

typedef struct clarray_buffer {
  struct _cl_mem *memory;
  struct _cl_command_queue *queue;
  clarray_layout layout; // always with strides
} clarray_buffer;

// Queues the computation of the array at `index`, and shows its buffer. Commands that the host puts
// on `queue` before it next calls Lua or clarray come after that work and before any later work.
CLARRAY_API clarray_status clarray_get_buffer(struct lua_State *L, int index, clarray_access access,
                                              clarray_buffer *buffer);

// ---- Loans: the host's memory as an array, without a copy ----

// Never 0, and never reused by a state. The calls below do nothing to a loan that has ended.
typedef uint64_t clarray_loan;

typedef struct clarray_terms {
  clarray_access access; // the script's
  // Optional. Called once, when the loan has ended and the device has finished with the memory,
  // and at the latest by lua_close. It must not use the state.
  void (*release)(void *context);
  void *context;
} clarray_terms;

// Both push an array. NULL terms mean read-only, and `loan` may be NULL. A loan ends when it is
// revoked, or when nothing refers to the array any more. After a failure, `release` is not called.
// Loans that are not paused may overlap only if they are all read-only.
CLARRAY_API clarray_status clarray_lend_memory(struct lua_State *L, void *bytes, size_t size,
                                               const clarray_layout *layout,
                                               const clarray_terms *terms, clarray_loan *loan);
// The buffer is retained, and must belong to the context of an open device.
CLARRAY_API clarray_status clarray_lend_buffer(struct lua_State *L, struct _cl_mem *memory,
                                               const clarray_layout *layout,
                                               const clarray_terms *terms, clarray_loan *loan);

// The host may read or change what it lent only between these two, and the script gets an error
// there. Results that the script derived earlier keep their values. Memory is free to use when
// clarray_pause returns; a buffer, in the order of the device's queue.
CLARRAY_API clarray_status clarray_pause(struct lua_State *L, clarray_loan loan);
CLARRAY_API clarray_status clarray_resume(struct lua_State *L, clarray_loan loan);
// Like clarray_pause, but ends the loan. It does so even when memory has run out.
CLARRAY_API clarray_status clarray_revoke(struct lua_State *L, clarray_loan loan);

// ---- DLPack ----

// Lends a kDLCPU or kDLOpenCL tensor and pushes its array. The end of the loan calls the deleter.
CLARRAY_API clarray_status clarray_from_dlpack(struct lua_State *L, struct DLManagedTensor *tensor,
                                               clarray_access access, clarray_loan *loan);

typedef enum clarray_place {
  CLARRAY_ON_HOST,   // kDLCPU: a row-major copy
  CLARRAY_ON_DEVICE, // kDLOpenCL: the array's own buffer, with its work finished
} clarray_place;

// The caller owns the tensor, whose deleter works on any thread and after lua_close.
CLARRAY_API clarray_status clarray_to_dlpack(struct lua_State *L, int index, clarray_place place,
                                             struct DLManagedTensor **tensor);

#ifdef __cplusplus
}
#endif

#endif
