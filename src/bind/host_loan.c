// A host lends its memory and its buffers, and takes them back.
#include "bind/host.h"

#include "bind/host_lent.h"
#include "fuse/write.h"

// The widest vector that a kernel loads at once.
enum { VECTOR_ALIGNMENT = 128 };
// Copying this many bytes takes about as long as collecting one byte of Lua's heap.
enum { COPIED_FOR_EACH_HEAP_BYTE = 16 };

static ca_status wrap(ca_loan *offer, ca_region region, ca_array view, ca_array *result) {
  CA_SCOPED_ARRAY(span);
  ca_shape shape = ca_vector_shape(offer->buffer.capacity / ca_dtype_size(view.dtype));
  CA_TRY(ca_storage_new(offer->buffer.device, view.dtype, &shape, sizeof(ca_lent), &span));
  offer->storage = view.storage = span.storage;
  ca_lent *lent = ca_lent_of(offer);
  lent->view = view;
  lent->region = region;
  CA_TRY(ca_loan_new(offer, &span.storage->buffer));
  CA_TRY(ca_check_lent_values(lent));
  ca_array_share(&view, result);
  return CA_OK;
}

// `address` is the host's for the loan's first byte, or NULL where the driver chose it.
static ca_loan *push_loan(lua_State *L, ca_loan offer, const void *address, ca_region region,
                          ca_array view) {
  int size = ca_dtype_size(view.dtype);
  if ((uintptr_t)address % size != 0)
    ca_raise(L, "memory of %s must be aligned to %d bytes", ca_dtype_name(view.dtype), size);
  offer.aligned = (uintptr_t)address % VECTOR_ALIGNMENT == 0;
  view.read_only |= offer.read_only;
  ca_check_unshared(L, region, !offer.read_only);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, wrap(&offer, region, view, result));
  return ca_array_buffer(result)->loan;
}

ca_loan *ca_host_lend_memory(lua_State *L, char *bytes, const ca_placement *placement,
                             bool writes) {
  ca_array view = placement->view;
  int64_t element = ca_dtype_size(view.dtype), size = (placement->end - placement->first) * element;
  if (size > 0) ca_host_check_pointer(L, bytes, "the memory");
  ca_loan offer = {.buffer = {.device = ca_current_device(L), .capacity = size},
                   .host_bytes = size > 0 ? bytes + placement->first * element : NULL,
                   .read_only = !writes};
  if (size > offer.buffer.device->largest_buffer)
    ca_raise(L, "a loan of %s is too large for %s", ca_bytes_label((double)size).text,
             offer.buffer.device->name);
  view.offset -= placement->first;
  uintptr_t first = (uintptr_t)offer.host_bytes;
  return push_loan(L, offer, offer.host_bytes, (ca_region){NULL, first, first + size}, view);
}

static void ask(lua_State *L, cl_mem memory, cl_mem_info name, size_t size, void *value) {
  cl_int code = clGetMemObjectInfo(memory, name, size, value, NULL);
  if (code != CL_SUCCESS) ca_raise(L, "the cl_mem is not valid (OpenCL error %d)", (int)code);
}

static ca_device *check_owner(lua_State *L, cl_mem memory) {
  cl_context context = NULL;
  ask(L, memory, CL_MEM_CONTEXT, sizeof(cl_context), &context);
  ca_runtime *runtime = ca_runtime_of(L);
  if (runtime->current && runtime->current->context == context) return runtime->current;
  for (int d = 0; d < runtime->device_count; d++)
    if (runtime->devices[d].context == context) return &runtime->devices[d];
  ca_raise(L, "the buffer belongs to another OpenCL context: call clarray_adopt with its queue");
}

static void check_usable(lua_State *L, cl_mem memory, bool writes) {
  cl_mem_object_type type = 0;
  cl_mem_flags flags = 0;
  ask(L, memory, CL_MEM_TYPE, sizeof type, &type);
  ask(L, memory, CL_MEM_FLAGS, sizeof flags, &flags);
  if (type != CL_MEM_OBJECT_BUFFER) ca_raise(L, "the cl_mem is an image, not a buffer");
  if (flags & CL_MEM_WRITE_ONLY) ca_raise(L, "kernels cannot read a CL_MEM_WRITE_ONLY buffer");
  if (writes && flags & CL_MEM_READ_ONLY)
    ca_raise(L, "a CL_MEM_READ_ONLY buffer cannot be lent for writing");
}

// NULL unless the buffer is the host's own memory. Some drivers give an address for others too.
static const void *host_address_of(lua_State *L, cl_mem memory) {
  cl_mem_flags flags = 0;
  void *address = NULL;
  ask(L, memory, CL_MEM_FLAGS, sizeof flags, &flags);
  if (flags & CL_MEM_USE_HOST_PTR) ask(L, memory, CL_MEM_HOST_PTR, sizeof address, &address);
  return address;
}

static ca_region region_of(lua_State *L, cl_mem memory, const void *address,
                           const ca_placement *placement) {
  cl_mem parent = NULL;
  size_t start = 0, element = ca_dtype_size(placement->view.dtype);
  ask(L, memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent);
  ask(L, memory, CL_MEM_OFFSET, sizeof start, &start);
  cl_mem whole = parent ? parent : memory;
  if (address) whole = NULL, start = (uintptr_t)address;
  return (ca_region){whole, start + placement->first * element, start + placement->end * element};
}

ca_loan *ca_host_lend_buffer(lua_State *L, cl_mem memory, const ca_placement *placement,
                             bool writes) {
  ca_host_check_pointer(L, memory, "the buffer");
  check_usable(L, memory, writes);
  size_t size = 0;
  ask(L, memory, CL_MEM_SIZE, sizeof size, &size);
  const void *address = host_address_of(L, memory);
  ca_host_check_bounds(L, placement, size);
  ca_loan offer = {.buffer = {.device = check_owner(L, memory),
                              .capacity = placement->end * ca_dtype_size(placement->view.dtype)},
                   .host_buffer = memory,
                   .read_only = !writes};
  return push_loan(L, offer, address, region_of(L, memory, address, placement), placement->view);
}

typedef struct lending {
  bool is_buffer;
  void *memory;
  size_t size;
  const clarray_layout *layout;
  const clarray_terms *terms;
  clarray_loan *number;
} lending;

static int lend(lua_State *L, void *arguments) {
  const lending *given = arguments;
  clarray_terms terms = given->terms ? *given->terms : (clarray_terms){0};
  bool writes = ca_host_check_writes(L, terms.access);
  ca_placement placement = ca_host_check_layout(L, given->layout);
  if (!given->is_buffer) ca_host_check_bounds(L, &placement, given->size);
  ca_loan *loan = given->is_buffer ? ca_host_lend_buffer(L, given->memory, &placement, writes)
                                   : ca_host_lend_memory(L, given->memory, &placement, writes);
  loan->release = terms.release;
  loan->context = terms.context;
  if (given->number) *given->number = loan->number;
  return 1;
}

clarray_status clarray_lend_memory(lua_State *L, void *bytes, size_t size,
                                   const clarray_layout *layout, const clarray_terms *terms,
                                   clarray_loan *loan) {
  return ca_host_call(L, __func__, lend, &(lending){false, bytes, size, layout, terms, loan});
}

clarray_status clarray_lend_buffer(lua_State *L, cl_mem memory, const clarray_layout *layout,
                                   const clarray_terms *terms, clarray_loan *loan) {
  return ca_host_call(L, __func__, lend, &(lending){true, memory, 0, layout, terms, loan});
}

// Any collection may end a loan, so each step finds it again by its number.
static ca_status apply(ca_runtime *runtime, clarray_loan number, ca_status (*step)(ca_loan *)) {
  ca_loan *loan = ca_loan_find(runtime, number);
  if (!loan) return CA_OK;
  CA_SCOPED_ARRAY(held); // its readers may be all that keeps it alive
  ca_array_share(&(ca_array){.storage = loan->storage}, &held);
  return step(loan);
}

static ca_status detach_and_pause(ca_loan *loan) {
  CA_TRY(ca_detach_readers(loan->storage));
  return ca_loan_pause(loan);
}

// A lazy result that is garbage would cost a copy of the loan, which may be worth a collection.
static void drop_dead_readers(lua_State *L, const ca_loan *loan) {
  if (!loan || !loan->storage->readers || lua_gc(L, LUA_GCISRUNNING) != 1) return;
  int64_t lua_heap = (int64_t)lua_gc(L, LUA_GCCOUNT) * 1024;
  if (loan->buffer.capacity > COPIED_FOR_EACH_HEAP_BYTE * lua_heap) lua_gc(L, LUA_GCCOLLECT);
}

static clarray_loan check_number(lua_State *L, const void *arguments) {
  clarray_loan number = *(const clarray_loan *)arguments;
  if (number == 0 || number > ca_runtime_of(L)->loans_made)
    ca_raise(L, "this state has made no loan %I", (lua_Integer)number);
  return number;
}

static int pause_loan(lua_State *L, void *arguments) {
  clarray_loan number = check_number(L, arguments);
  drop_dead_readers(L, ca_loan_find(ca_runtime_of(L), number));
  CA_CALL(L, apply(ca_runtime_of(L), number, detach_and_pause));
  return 0;
}

// A loan whose values are refused stays paused.
static ca_status resume_and_check(ca_loan *loan) {
  CA_TRY(ca_loan_resume(loan));
  ca_status status = ca_check_lent_values(ca_lent_of(loan));
  if (status != CA_OK) CA_TRY(ca_loan_pause(loan));
  return status;
}

static int resume_loan(lua_State *L, void *arguments) {
  clarray_loan number = check_number(L, arguments);
  const ca_loan *loan = ca_loan_find(ca_runtime_of(L), number);
  if (!loan || loan->buffer.memory) return 0;
  ca_check_unshared(L, ca_lent_of(loan)->region, !loan->read_only);
  CA_CALL(L, apply(ca_runtime_of(L), number, resume_and_check));
  return 0;
}

clarray_status clarray_pause(lua_State *L, clarray_loan loan) {
  return ca_host_call(L, __func__, pause_loan, &loan);
}

clarray_status clarray_resume(lua_State *L, clarray_loan loan) {
  return ca_host_call(L, __func__, resume_loan, &loan);
}

// The loan ends outside Lua, where nothing can stop it. Readers for which there was no room to
// copy it fail when they are used.
clarray_status clarray_revoke(lua_State *L, clarray_loan loan) {
  clarray_status status = ca_host_call(L, __func__, pause_loan, &loan);
  ca_binding *binding = L && lua_checkstack(L, 1) ? ca_host_binding(L) : NULL;
  if (!binding || binding->runtime.releasing) return status;
  if (binding->closed) return CLARRAY_OK;
  if (loan == 0 || loan > binding->runtime.loans_made) return status;
  if (apply(&binding->runtime, loan, ca_loan_end) != CA_OK) return CLARRAY_DEVICE_FAILED;
  return status == CLARRAY_DEVICE_FAILED ? status : CLARRAY_OK;
}
