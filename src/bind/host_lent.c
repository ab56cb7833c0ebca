#include "bind/host_lent.h"

#include "fuse/evaluate.h"
#include "ops/reduce.h"

static bool overlap(ca_region a, ca_region b) {
  return a.buffer == b.buffer && a.first < b.end && b.first < a.end;
}

// Two loans are two storages, so a write to one would change the other's lazy readers unseen.
static const ca_loan *find_rival(const ca_runtime *runtime, ca_region region, bool writes) {
  for (const ca_loan *loan = runtime->loans; loan; loan = loan->next) {
    bool is_paused = !loan->buffer.memory;
    if (!is_paused && (writes || !loan->read_only) && overlap(ca_lent_of(loan)->region, region))
      return loan;
  }
  return NULL;
}

void ca_check_unshared(lua_State *L, ca_region region, bool writes) {
  if (region.first == region.end || !find_rival(ca_runtime_of(L), region, writes)) return;
  lua_gc(L, LUA_GCCOLLECT); // the rival may be garbage, as the loan of the frame before is
  const ca_loan *rival = find_rival(ca_runtime_of(L), region, writes);
  if (rival)
    ca_raise(L,
             "the memory overlaps that of loan %I, and one of the two is writable: pause or revoke "
             "that loan, or lend the memory once and take views",
             (lua_Integer)rival->number);
}

// Kernels count a mask's true elements by adding its bytes, and size their results by that count.
ca_status ca_check_lent_values(const ca_lent *lent) {
  ca_array bytes = lent->view;
  if (bytes.dtype != CA_BOOL || ca_array_size(&bytes) == 0) return CA_OK;
  bytes.dtype = CA_UINT8;
  CA_SCOPED_ARRAY(reduced);
  uint8_t greatest;
  CA_TRY(ca_reduce(CA_MAX, &bytes, (1u << bytes.shape.ndim) - 1, &reduced));
  CA_TRY(ca_download(&reduced, &greatest));
  if (greatest <= 1) return CA_OK;
  return CA_FAIL(ca_array_runtime(&bytes), CA_BAD_INPUT,
                 "a boolean must be 0 or 1, not %d: lend the bytes as uint8, and take :ne(0)",
                 greatest);
}
