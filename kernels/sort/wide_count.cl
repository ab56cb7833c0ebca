// Adds to a count of 64 bits, which OpenCL 1.2 has no atomics for, one half at a time.
INLINE void add_to_count(global ulong *count, uint more) {
  global uint *halves = (global uint *)count;
  if (more && atomic_add(&halves[0], more) > ~more) atomic_inc(&halves[1]);
}
