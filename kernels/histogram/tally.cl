// Adds each group's span of the values to their bins in one copy of the totals. A value whose bin
// is out of range is left out.
#define LANES bins_LANES
#define LOCAL_BINS ${local_bins}
#if !CPU_SHAPED && !LOCAL_BINS
#include "scatter/atomic.cl"
#endif

// A copy has one more place than there are bins, where a CPU puts what it leaves out.
KERNEL tally(index_t size, index_t span, index_t bin_count, uint copies,
             global values_element_t *totals, HOLES) {
  index_t first = GROUP_ID * span, end = min(first + span, size);
  totals += GROUP_ID % copies * (bin_count + 1);
#if LOCAL_BINS
  local uint counts[LOCAL_BINS];
  for (uint bin = LOCAL_ID; bin < bin_count; bin += GROUP) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif

  NO_UNROLL for (index_t i = first + LOCAL_ID * LANES; i < end; i += GROUP * LANES) {
    long at[LANES];
    values_element_t weights[LANES];
    bins_t found = bins_fn(first_lanes)(end - i, bins(i), (bins_t)(-1));
    bins_fn(unpack)((found >= 0) & (found < (long)bin_count) ? found : (bins_t)(bin_count), at);
    values_fn(unpack)(values(i), weights);
    UNROLL for (int lane = 0; lane < LANES; lane++) {
#if CPU_SHAPED
      totals[at[lane]] += weights[lane];
#elif LOCAL_BINS
      if (at[lane] < bin_count) atomic_inc(counts + at[lane]);
#else
      if (at[lane] < bin_count) add_atomically(totals + at[lane], weights[lane]);
#endif
    }
  }

#if LOCAL_BINS
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = LOCAL_ID; bin < bin_count; bin += GROUP) totals[bin] = counts[bin];
#endif
}
