// Numbers the words of a large local array, and adds up those that other work-items wrote.
#define WORDS (${bytes} / 4)

KERNEL large_local(global uint *total) {
  local uint words[WORDS];
  for (uint at = LOCAL_ID; at < WORDS; at += GROUP) words[at] = at;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint at = LOCAL_ID; at < WORDS; at += GROUP) sum += words[WORDS - 1 - at];
  atomic_add(total, sum);
}
