// Words that pass between the groups of one launch, on a device with forward progress.
// Nothing orders two words, so each carries its own sign of readiness: it starts as 0, and is
// posted as something else.
#ifndef GROUP_LOOK_BACK_CL
#define GROUP_LOOK_BACK_CL
#include "group/warp.cl"

// Numbers the groups in the order that they start, so that a group may wait for any lower number.
// `counter` starts as 0.
INLINE uint take_tile(global uint *counter, local uint *shared) {
  if (LOCAL_ID == 0) *shared = atomic_inc(counter);
  group_sync();
  return *shared;
}

// The same, sooner: NVIDIA's GPUs start the groups of a launch in order, as its own scans assume.
INLINE uint tile_in_order(global uint *counter, local uint *shared) {
  return INLINE_PTX ? get_group_id(0) : take_tile(counter, shared);
}

#if INLINE_PTX
INLINE void post_uint(global uint *at, uint word) {
  __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"((ulong)at), "r"(word));
}

INLINE uint peek_uint(global uint *at) {
  uint word;
  __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"((ulong)at));
  return word;
}

INLINE void post_ulong(global ulong *at, ulong word) {
  __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"((ulong)at), "l"(word));
}

INLINE ulong peek_ulong(global ulong *at) {
  ulong word;
  __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"((ulong)at));
  return word;
}
#else
INLINE void post_uint(global uint *at, uint word) { atomic_xchg(at, word); }
INLINE uint peek_uint(global uint *at) { return atomic_add(at, 0); }
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
INLINE void post_ulong(global ulong *at, ulong word) { atom_xchg(at, word); }
INLINE ulong peek_ulong(global ulong *at) { return atom_add(at, 0ul); }
#else
INLINE void post_ulong(volatile global ulong *at, ulong word) { *at = word; }
INLINE ulong peek_ulong(volatile global ulong *at) { return *at; }
#endif
#endif

INLINE uint await_uint(global uint *at) {
  uint word = 0;
  while (!word) word = peek_uint(at);
  return word;
}

INLINE ulong await_ulong(global ulong *at) {
  ulong word = 0;
  while (!word) word = peek_ulong(at);
  return word;
}

// A look-back that combines in the same order on every run. Tiles form blocks of GROUP. The tile
// that closes a block posts the total of all tiles through it, and any other posts its own total.
INLINE bool closes_block(uint tile) { return tile % GROUP == GROUP - 1; }

// In order of work-items, these slots cover the tiles before `tile`. A negative one is none.
INLINE int slot_to_await(uint tile) {
  return LOCAL_ID <= tile % GROUP ? (int)(tile / GROUP * GROUP + LOCAL_ID) - 1 : -1;
}

#endif
