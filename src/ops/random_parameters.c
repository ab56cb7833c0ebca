#include "ops/random_parameters.h"

#include "fuse/evaluate.h"
#include "ops/reduce.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// clang-format off
const ca_distribution_facts ca_distributions[] = {
    [CA_BITS] =        {"dtype", CA_INTEGER, 0, {{0}}},
    [CA_UNIFORM] =     {"low, high, dtype", CA_REAL, 2,
                        {{"low", CA_FINITE, 0}, {"high", CA_FINITE, 1}}},
    [CA_NORMAL] =      {"mean, std, dtype", CA_REAL, 2,
                        {{"mean", CA_FINITE, 0}, {"std", CA_NOT_NEGATIVE, 1}}},
    [CA_EXPONENTIAL] = {"scale, dtype", CA_REAL, 1, {{"scale", CA_NOT_NEGATIVE, 1}}},
    [CA_LOGNORMAL] =   {"mean, sigma, dtype", CA_REAL, 2,
                        {{"mean", CA_FINITE, 0}, {"sigma", CA_NOT_NEGATIVE, 1}}},
    [CA_GAMMA] =       {"shape, scale, dtype", CA_REAL, 2,
                        {{"shape", CA_NOT_NEGATIVE, NAN}, {"scale", CA_NOT_NEGATIVE, 1}}},
    [CA_BETA] =        {"a, b, dtype", CA_REAL, 2,
                        {{"a", CA_POSITIVE, NAN}, {"b", CA_POSITIVE, NAN}}},
    [CA_INTEGERS] =    {"low, high, dtype", CA_INTEGER, 2,
                        {{"low", CA_BOUND, NAN}, {"high", CA_BOUND, NAN}}},
    [CA_BERNOULLI] =   {"p, dtype", CA_BOOLEAN, 1, {{"p", CA_PROBABILITY, 0.5}}},
    [CA_POISSON] =     {"lam, dtype, precision", CA_INTEGER, 1, {{"lam", CA_MEAN_COUNT, 1}}},
    [CA_BINOMIAL] =    {"n, p, dtype, precision", CA_INTEGER, 2,
                        {{"n", CA_TRIALS, NAN}, {"p", CA_PROBABILITY, NAN}}},
};
// clang-format on

typedef struct extremes {
  ca_scalar least, most;
} extremes;

static ca_status reduce_all(ca_reduction reduction, const ca_array *array, ca_scalar *value) {
  CA_SCOPED_ARRAY(reduced);
  ca_element element = {0};
  CA_TRY(ca_reduce(reduction, array, (1u << array->shape.ndim) - 1, &reduced));
  CA_TRY(ca_download(&reduced, &element));
  *value = ca_scalar_load(reduced.dtype, &element);
  return CA_OK;
}

static ca_status find_extremes(const ca_value *value, extremes *found) {
  *found = (extremes){value->scalar, value->scalar};
  if (!value->array) return CA_OK;
  CA_TRY(reduce_all(CA_MIN, value->array, &found->least));
  return reduce_all(CA_MAX, value->array, &found->most);
}

static double number_of(ca_scalar scalar) {
  return scalar.kind == CA_REAL ? scalar.re : (double)scalar.integer;
}

// A uint64 from 2^63 is read back as a negative integer. Only a bound is meant by its bits.
static void restore_unsigned(const ca_value *value, ca_domain domain, ca_scalar *scalar) {
  if (value->array && value->array->dtype == CA_UINT64 && domain != CA_BOUND && scalar->integer < 0)
    *scalar = ca_real_scalar((double)(uint64_t)scalar->integer);
}

static ca_label label_of(ca_scalar scalar) {
  ca_label label = {"NaN"};
  if (scalar.kind != CA_REAL)
    snprintf(label.text, sizeof label.text, "%" PRId64, scalar.integer);
  else if (!isnan(scalar.re))
    snprintf(label.text, sizeof label.text, "%.14g", scalar.re);
  char *comma = strchr(label.text, ','); // from the host's locale
  if (comma) *comma = '.';
  return label;
}

static double greatest(ca_dtype dtype) {
  if (ca_dtype_kind(dtype) == CA_REAL) return dtype == CA_FLOAT32 ? FLT_MAX : DBL_MAX;
  return ldexp(1, 8 * ca_dtype_size(dtype) - ca_dtypes[dtype].is_signed) - 1;
}

// A Lua integer stands for a uint64 by its 64 bits, but an element of a signed array does not.
static bool bound_fits(const ca_value *value, int64_t bound, ca_dtype dtype) {
  bool is_unsigned = value->array ? value->array->dtype == CA_UINT64 : dtype == CA_UINT64;
  return is_unsigned && bound < 0 ? dtype == CA_UINT64 : ca_integer_fits(bound, dtype);
}

// What the number should have been, or NULL if it is.
static const char *unmet_count_rule(const ca_draw *draw, ca_domain domain, ca_scalar count) {
  double x = number_of(count);
  bool trials = domain == CA_TRIALS;
  if (draw->precision == CA_FLOAT32 && x > 0x1p24) return "at most 2^24 in float32 precision";
  // As a double, 2^53 + 1 would pass.
  if (trials && (x > 0x1p53 || count.integer > (int64_t)1 << 53)) return "at most 2^53";
  if (x > 0x1p62) return "at most 2^62";
  // A Poisson count has no greatest value, but never strays nine deviations from its mean.
  double reach = trials ? x : x + 9 * sqrt(x) + 20;
  return reach > greatest(draw->dtype) ? "small enough for every count to fit the dtype" : NULL;
}

static const char *unmet_rule(const ca_draw *draw, int position, ca_scalar scalar) {
  ca_domain domain = ca_distributions[draw->distribution].parameters[position].domain;
  double x = number_of(scalar);
  bool single = draw->precision == CA_FLOAT32;
  if (domain == CA_BOUND)
    return bound_fits(&draw->parameters[position], scalar.integer, draw->dtype)
               ? NULL
               : "a value that the dtype can hold";
  if (domain == CA_PROBABILITY) return x >= 0 && x <= 1 ? NULL : "from 0 to 1";
  if (!isfinite(x)) return "finite";
  if (domain == CA_POSITIVE && x <= 0) return "above 0";
  if (domain != CA_FINITE && x < 0) return "at least 0";
  if (domain == CA_MEAN_COUNT || domain == CA_TRIALS) return unmet_count_rule(draw, domain, scalar);
  bool vanishes = domain == CA_POSITIVE && x < (single ? FLT_MIN : DBL_MIN);
  return vanishes || fabs(x) > greatest(draw->precision) ? "within the range of the dtype" : NULL;
}

static ca_status check_form(ca_device *device, const ca_draw *draw, int position) {
  const ca_parameter *parameter = &ca_distributions[draw->distribution].parameters[position];
  const ca_array *array = draw->parameters[position].array;
  if (!array) return CA_OK;
  CA_TRY(ca_check_same_device(device, array));
  bool whole = parameter->domain == CA_BOUND || parameter->domain == CA_TRIALS;
  if (ca_dtype_kind(array->dtype) > (whole ? CA_INTEGER : CA_REAL))
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "%s must hold %s, not %s", parameter->name,
                   whole ? "integers" : "real numbers", ca_dtype_name(array->dtype));
  ca_array wide;
  if (ca_view_broadcast(array, &draw->shape, &wide) == CA_OK) return CA_OK;
  return CA_FAIL(device->runtime, CA_BAD_INPUT, "%s has shape %s, which does not broadcast to %s",
                 parameter->name, ca_shape_label(&array->shape).text,
                 ca_shape_label(&draw->shape).text);
}

static ca_status check_extreme(ca_device *device, const ca_draw *draw, int position, ca_scalar x) {
  const char *rule = unmet_rule(draw, position, x);
  if (!rule) return CA_OK;
  return CA_FAIL(device->runtime, CA_BAD_INPUT, "%s must be %s, not %s",
                 ca_distributions[draw->distribution].parameters[position].name, rule,
                 label_of(x).text);
}

static ca_status check_arrays_in_order(const ca_draw *draw, ca_runtime *runtime) {
  CA_SCOPED_ARRAY(reversed);
  ca_scalar any;
  CA_TRY(ca_apply(CA_GT, draw->parameters, &reversed));
  CA_TRY(reduce_all(CA_ANY, &reversed, &any));
  return any.integer ? CA_FAIL(runtime, CA_BAD_INPUT, "low is above high in some place") : CA_OK;
}

static ca_status check_interval(const ca_draw *draw, const extremes *found, ca_runtime *runtime) {
  ca_scalar low = found[0].most, high = found[1].least;
  bool real = draw->distribution == CA_UNIFORM;
  if (real && number_of(found[1].most) - number_of(found[0].least) > greatest(draw->dtype))
    return CA_FAIL(runtime, CA_BAD_INPUT, "high - low is too large for %s",
                   ca_dtype_name(draw->dtype));
  bool reversed = real                       ? number_of(low) > number_of(high)
                  : draw->dtype == CA_UINT64 ? (uint64_t)low.integer > (uint64_t)high.integer
                                             : low.integer > high.integer;
  if (!reversed) return CA_OK;
  if (draw->parameters[0].array && draw->parameters[1].array)
    return check_arrays_in_order(draw, runtime);
  return CA_FAIL(runtime, CA_BAD_INPUT, "low (%s) is above high (%s)", label_of(low).text,
                 label_of(high).text);
}

static ca_status check_dtypes(ca_device *device, const ca_draw *draw) {
  ca_kind wanted = ca_distributions[draw->distribution].kind;
  const char *rule = NULL;
  if (draw->distribution == CA_BITS && draw->dtype != CA_UINT32 && draw->dtype != CA_UINT64)
    rule = "uint32 or uint64";
  else if (wanted != CA_BOOLEAN && wanted != ca_dtype_kind(draw->dtype))
    rule = wanted == CA_REAL ? "float32 or float64" : "an integer type";
  if (rule)
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "dtype must be %s, not %s", rule,
                   ca_dtype_name(draw->dtype));
  CA_TRY(ca_dtype_check(device, draw->dtype));
  return ca_dtype_check(device, draw->precision);
}

ca_status ca_draw_check(ca_device *device, const ca_draw *draw) {
  CA_TRY(check_dtypes(device, draw));
  extremes found[CA_MOST_PARAMETERS] = {0};
  bool is_interval = draw->distribution == CA_UNIFORM || draw->distribution == CA_INTEGERS;
  for (int p = 0; p < ca_distributions[draw->distribution].parameter_count; p++) {
    const ca_value *value = &draw->parameters[p];
    CA_TRY(check_form(device, draw, p));
    if (value->array && ca_array_size(value->array) == 0) {
      is_interval = false;
      continue;
    }
    CA_TRY(find_extremes(value, &found[p]));
    ca_domain domain = ca_distributions[draw->distribution].parameters[p].domain;
    restore_unsigned(value, domain, &found[p].least);
    restore_unsigned(value, domain, &found[p].most);
    CA_TRY(check_extreme(device, draw, p, found[p].least));
    CA_TRY(check_extreme(device, draw, p, found[p].most));
  }
  return is_interval ? check_interval(draw, found, device->runtime) : CA_OK;
}
