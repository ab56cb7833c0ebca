// Lending memory and buffers, and taking them back.
#include "spec/embed/host.h"

static clarray_loan lend_floats(lua_State *L, float *values, int count, clarray_access access,
                                int *releases) {
  clarray_layout layout = clarray_vector(CLARRAY_FLOAT32, count);
  clarray_terms terms = {access, count_call, releases};
  clarray_loan loan = 0;
  OK(L, clarray_lend_memory(L, values, count * sizeof *values, &layout, &terms, &loan));
  lua_setglobal(L, "x");
  return loan;
}

static void both_sides_see_changes(lua_State *L) {
  float values[] = {1, 2, 3};
  int releases = 0;
  RUN(L, "collectgarbage() before = ca.stats().bytes_in_use");
  clarray_loan loan = lend_floats(L, values, 3, CLARRAY_READ_WRITE, &releases);
  RUN(L, "assert(ca.stats().bytes_in_use == before) x[1] = 7 tail, lazy = x[{{2, 3}}], x * 2");
  OK(L, clarray_pause(L, loan));
  CHECK(values[0] == 7);
  values[1] = 8;
  RAISES(L, "paused the loan", "return tail[1]");
  OK(L, clarray_resume(L, loan));
  RUN(L, "same(x, '7 8 3') same(lazy, '14 4 6') x[3] = 9");
  CHECK(releases == 0);
  OK(L, clarray_revoke(L, loan));
  CHECK(releases == 1 && values[2] == 9);
}

static void revoking_keeps_results_and_stops_views(lua_State *L) {
  float *values = memcpy(malloc(12), (float[]){1, 2, 3}, 12);
  int releases = 0;
  clarray_loan loan = lend_floats(L, values, 3, CLARRAY_READ_ONLY, &releases);
  RAISES(L, "lent this array read-only", "x[{{2, 3}}][1] = 0");
  RUN(L, "tail, lazy, kept = x[{{2, 3}}], x * 2, x:copy() x:free()");
  OK(L, clarray_revoke(L, loan));
  free(memset(values, 0, 12));
  RAISES(L, "revoked the loan", "return tail + 1");
  RUN(L, "same(lazy, '2 4 6') kept[1] = 5 same(kept, '5 2 3') tail:free()");
  OK(L, clarray_revoke(L, loan));
  OK(L, clarray_resume(L, loan));
  CHECK(releases == 1);
}

static void a_loan_ends_with_its_last_reader(lua_State *L) {
  float values[] = {1, 2, 3};
  int releases = 0;
  lend_floats(L, values, 3, CLARRAY_READ_ONLY, &releases);
  RUN(L, "lazy = x * 2 x = nil collectgarbage()");
  CHECK(releases == 0);
  RUN(L, "lazy:eval()");
  CHECK(releases == 1);
  values[0] = 0;
  RUN(L, "same(lazy, '2 4 6')");
  clarray_loan loan = lend_floats(L, values, 3, CLARRAY_READ_ONLY, &releases);
  RUN(L, "lazy = x * 2 x:free()");
  OK(L, clarray_pause(L, loan));
  CHECK(releases == 2);
  lend_floats(L, NULL, 0, CLARRAY_READ_WRITE, &releases);
  RUN(L, "same(x * 2, '') x:free() collectgarbage()");
  CHECK(releases == 3);
}

static void revoking_needs_no_room(opencl own) {
  enum { LENGTH = 1 << 19 };
  static float values[LENGTH];
  int releases = 0;
  lua_State *L = open_state_on(own);
  OK(L, clarray_set_quota(L, 1 << 20));
  clarray_loan loan = lend_floats(L, values, LENGTH, CLARRAY_READ_ONLY, &releases);
  RUN(L, "total = (x * 2):sum { axis = 1 } whole = x:copy()");
  FAILS_WITH(L, CLARRAY_NO_MEMORY, "quota", clarray_pause(L, loan));
  RUN(L, "assert(x[1] == 0)");
  OK(L, clarray_revoke(L, loan));
  CHECK(releases == 1);
  OK(L, clarray_set_quota(L, 0));
  RAISES(L, "revoked the loan", "whole:eval()");
  lua_close(L);
}

static void a_buffer_is_shared_in_queue_order(lua_State *L, opencl own) {
  float values[] = {1, 2, 3, 4, 5, 6}, nine = 9;
  int releases = 0;
  cl_mem memory = new_buffer(own, CL_MEM_READ_WRITE, values, sizeof values);
  clarray_layout right_channel = {CLARRAY_FLOAT32, 1, {3}, 1, true, {2}};
  clarray_loan loan = 0;
  clarray_terms terms = {CLARRAY_READ_WRITE, count_call, &releases};
  OK(L, clarray_lend_buffer(L, memory, &right_channel, &terms, &loan));
  clarray_buffer shown;
  OK(L, clarray_get_buffer(L, -1, CLARRAY_READ_ONLY, &shown));
  CHECK(shown.memory == memory && shown.queue == own.queue);
  lua_setglobal(L, "x");
  RUN(L, "lazy = x * 2");
  OK(L, clarray_pause(L, loan));
  CHECK(!clEnqueueFillBuffer(own.queue, memory, &nine, 4, 0, 8, 0, NULL, NULL));
  OK(L, clarray_resume(L, loan));
  RUN(L, "x[{{}}] = x + lazy");
  OK(L, clarray_revoke(L, loan));
  read_buffer(own.queue, memory, values, sizeof values);
  const float expected[] = {9, 13, 3, 12, 5, 18};
  for (int i = 0; i < COUNT(values); i++) CHECK(values[i] == expected[i]);
  CHECK(releases == 1);
  clReleaseMemObject(memory);
}

static void booleans_are_checked_at_each_handover(lua_State *L) {
  unsigned char bytes[] = {1, 99, 0, 99, 1};
  clarray_layout every_other = {CLARRAY_BOOL, 1, {3}, 0, true, {2}};
  clarray_terms terms = {.access = CLARRAY_READ_WRITE};
  clarray_loan loan = 0;
  OK(L, clarray_lend_memory(L, bytes, sizeof bytes, &every_other, &terms, &loan));
  lua_setglobal(L, "x");
  RUN(L, "same(ca.where(x), '1 3') x[1] = false");
  OK(L, clarray_pause(L, loan));
  CHECK(bytes[0] == 0 && bytes[1] == 99);
  bytes[2] = 255;
  REFUSED(L, "0 or 1, not 255", clarray_resume(L, loan));
  RAISES(L, "paused the loan", "return x:sum()");
  bytes[2] = 1;
  OK(L, clarray_resume(L, loan));
  RUN(L, "same(ca.where(x), '2 3')");
  OK(L, clarray_revoke(L, loan));
}

static void only_readers_share_memory(lua_State *L) {
  float values[] = {1, 2, 3, 4};
  int releases = 0;
  clarray_layout two = clarray_vector(CLARRAY_FLOAT32, 2);
  clarray_terms writable = {.access = CLARRAY_READ_WRITE};
  clarray_loan reader = lend_floats(L, values, 2, CLARRAY_READ_ONLY, &releases);
  RUN(L, "first, lazy = x, x * 2");
  lend_floats(L, values, 2, CLARRAY_READ_ONLY, &releases);
  clarray_loan neighbour = lend_floats(L, values + 2, 2, CLARRAY_READ_WRITE, &releases);
  REFUSED(L, "overlaps that of loan", clarray_lend_memory(L, values, 8, &two, &writable, NULL));
  REFUSED(L, "overlaps that of loan", clarray_lend_memory(L, values + 1, 8, &two, NULL, NULL));
  OK(L, clarray_revoke(L, neighbour));

  OK(L, clarray_pause(L, reader));
  lend_floats(L, values, 2, CLARRAY_READ_WRITE, &releases);
  RUN(L, "x[1] = 7 same(lazy, '2 4')");
  REFUSED(L, "overlaps that of loan", clarray_resume(L, reader));
  RUN(L, "x = nil"); // garbage is no rival
  OK(L, clarray_resume(L, reader));
  RUN(L, "same(first, '7 2')");
  OK(L, clarray_revoke(L, reader));
  CHECK(releases == 4);
}

static void only_readers_share_a_buffer(lua_State *L, opencl own) {
  enum { HALF = 4096 }; // bytes, and a multiple of any device's alignment for sub-buffers
  static char zeros[2 * HALF];
  cl_mem whole = new_buffer(own, CL_MEM_READ_WRITE, zeros, sizeof zeros);
  cl_mem second = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){HALF, HALF}, NULL);
  clarray_layout half = clarray_vector(CLARRAY_UINT8, HALF),
                 last = {CLARRAY_UINT8, .offset = 2 * HALF - 1};
  clarray_terms writable = {.access = CLARRAY_READ_WRITE};
  OK(L, clarray_lend_buffer(L, second, &half, &writable, NULL));
  REFUSED(L, "overlaps that of loan", clarray_lend_buffer(L, whole, &last, NULL, NULL));
  OK(L, clarray_lend_buffer(L, whole, &half, &writable, NULL));
  lua_pop(L, 2);
  clReleaseMemObject(second);
  clReleaseMemObject(whole);
}

static void closing_ends_every_loan(opencl own) {
  float values[] = {1, 2, 3};
  int releases = 0;
  lua_State *L = open_state_on(own);
  lend_floats(L, values, 3, CLARRAY_READ_WRITE, &releases);
  RUN(L, "x[2] = 5 KEPT = setmetatable({}, { __gc = function() NEVER_FINALIZED = x * 2 end })");
  lua_close(L);
  CHECK(releases == 1 && values[1] == 5);
}

int main(void) {
  opencl own = open_opencl();
  lua_State *L = open_state_on(own);
  both_sides_see_changes(L);
  revoking_keeps_results_and_stops_views(L);
  a_loan_ends_with_its_last_reader(L);
  a_buffer_is_shared_in_queue_order(L, own);
  booleans_are_checked_at_each_handover(L);
  only_readers_share_memory(L);
  only_readers_share_a_buffer(L, own);
  lua_close(L);
  revoking_needs_no_room(own);
  closing_ends_every_loan(own);
  close_opencl(own);
}
