// Searching, and the kernels under the counting functions of lua/clarray/selecting.lua.
#include "bind/arguments.h"

#include "ops/histogram.h"
#include "ops/runs.h"
#include "ops/search.h"

static int searchsorted(lua_State *L) {
  ca_check_options(L, 3, "side");
  const ca_array *sorted = ca_check_array(L, 1), *values = ca_check_array_beside(L, 2, sorted);
  ca_search side = ca_option_choice(L, 3, "side", "left, right");
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_search_sorted(side, sorted, values, result));
  return ca_return_array_or_item(L, result);
}

static int find_bins(lua_State *L) {
  const ca_array *values = ca_check_array(L, 1), *edges = ca_check_array(L, 2);
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_search_sorted(CA_SEARCH_BINS, edges, values, result));
  return 1;
}

static int tally(lua_State *L) {
  const ca_array *bins = ca_check_array(L, 1), *weights = ca_test_array(L, 3);
  int64_t bin_count = ca_check_integer(L, 2, "the number of bins");
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_tally(bins, weights, bin_count, result));
  return 1;
}

static int fold_runs(lua_State *L) {
  static const ca_function combiners[] = {CA_ADD, CA_MULTIPLY, CA_MINIMUM, CA_MAXIMUM};
  const ca_array *values = ca_check_array(L, 1), *bounds = ca_check_array(L, 2);
  ca_function combine = combiners[ca_option_choice(L, 3, "op", "sum, prod, min, max")];
  ca_array *result = ca_push_array(L);
  CA_CALL(L, ca_fold_runs(combine, values, bounds, result));
  return 1;
}

void ca_open_searching(lua_State *L) {
  static const ca_lua_function functions[] = {{"searchsorted", searchsorted, 0}, {0}};
  ca_register(L, functions);
}

void ca_add_binning_support(lua_State *L) {
  static const ca_lua_function functions[] = {
      {"find_bins", find_bins, 0}, {"tally", tally, 0}, {"fold_runs", fold_runs, 0}, {0}};
  ca_register(L, functions);
}
