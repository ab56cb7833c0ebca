// Each warp streams through one chunk of a row. It stores either the scan, which starts from the
// `carries` of the row's earlier chunks, or only the chunk's total.
#include "scan/common.cl"

KERNEL scan_rows(index_t pieces, axis_t chunks, index_t length, index_t span,
                 one_element_t identity, HOLES) {
  local warp_room_t room;
  index_t piece = GROUP_ID * WARPS + WARP_ID, row = min(piece, pieces - 1);
  index_t chunk = axis_peel(&row, chunks), first = row * length + chunk * span;
  index_t end = piece < pieces ? min(first + span, (row + 1) * length) : 0;
  one_t carry = one_fn(splat)(identity);
#ifdef carries_LANES
  if (chunk > 0 && piece < pieces) carry = carries(piece - 1);
#endif
  // The warps of a group go round equally often, since their exchanges may hold barriers. A row's
  // last total is never used, so what lies beyond the row's end does no harm.
  NO_UNROLL for (index_t done = 0; done < (GROUP > 1 ? span : end - first); done += WARP * LANES) {
    index_t i = first + done + LANE_ID * LANES;
    load_t lanes =
        scan_round(&room, i < end ? load(i) : load_fn(splat)(identity), &carry, identity);
#ifdef store_LANES
    if (i < end) store(i, lanes, end - i);
#endif
  }
#ifdef totals_LANES
  if (LANE_ID == 0 && piece < pieces) totals(piece, carry, 1);
#endif
}
