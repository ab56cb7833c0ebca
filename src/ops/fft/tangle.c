#include "ops/fft/tangle.h"

#include "fuse/hole.h"
#include "ops/fft/tables.h"

enum { CPU_SPAN = 8192, GPU_TURNS = 2 };

static ca_status launch_with_holes(const ca_fft_pass *pass, ca_kernel *kernel, int64_t groups) {
  int lanes = pass->chip.cpu_shaped ? CA_FFT_LANES : 1;
  ca_dtype dtype = pass->input->dtype;
  ca_fused_hole holes[] = {ca_type_hole("point", dtype, lanes),
                           ca_type_hole("part", ca_dtype_part(dtype), lanes),
                           ca_load_hole("load", pass->input, lanes, 0),
                           pass->sink ? ca_store_hole("store", pass->sink, lanes, 0)
                                      : ca_write_hole("store", pass->output, lanes, 0)};
  return ca_launch_fused(kernel, groups, holes, CA_COUNT(holes));
}

ca_status ca_fft_run_tangle(const ca_fft_pass *pass) {
  ca_device *device = ca_array_device(pass->input);
  int group = pass->chip.cpu_shaped ? 1 : pass->chip.group;
  int64_t span = pass->chip.cpu_shaped ? CPU_SPAN : GPU_TURNS * group;
  int64_t pieces = ca_max(pass->length / 2 / span, 1);
  CA_SCOPED_ARRAY(roots);
  ca_fft_table table = {ca_fft_make_long_roots, pass->input->dtype, .length = 2 * pass->length};
  CA_TRY(ca_fft_get_table(device, &table, &roots));
  ca_kernel kernel;
  ca_kernel_begin(&kernel, device, "fft/tangle.cl", group);
  ca_kernel_fill_text(&kernel, "butterflies", "");
  ca_kernel_fill_number(&kernel, "back", pass->inverse);
  ca_kernel_axis(&kernel, pieces, span);
  ca_kernel_index(&kernel, pass->length);
  ca_kernel_index(&kernel, pass->load.slab);
  ca_kernel_index(&kernel, pass->load.limit);
  ca_kernel_index(&kernel, pass->store.slab);
  ca_kernel_reach(&kernel, 2 * pass->count * pass->length);
  ca_fft_add_gain(&kernel, pass, pass->scale, pass->inverse);
  ca_kernel_buffer(&kernel, ca_array_buffer(&roots));
  ca_kernel_uint(&kernel, ca_fft_fine_bits(table.length));
  return launch_with_holes(pass, &kernel, pass->count * pieces);
}
