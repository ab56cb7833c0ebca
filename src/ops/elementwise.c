#include "ops/elementwise.h"

#include "fuse/write.h"

typedef enum kinds {
  INTEGERS = 1 << CA_BOOLEAN | 1 << CA_INTEGER,
  REALS = INTEGERS | 1 << CA_REAL,
  ALL = REALS | 1 << CA_COMPLEX,
  NUMBERS = ALL & ~(1 << CA_BOOLEAN),
} kinds;

typedef enum typing {
  SAME,
  COUNTING, // booleans become int8
  QUOTIENT, // integers become the default float, as in Lua
  FLOATING, // integers become the narrowest float that holds them
  FLOATING_PART,
  FROM_PARTS,
  PART,
  TEST,
  COMPARISON,
} typing;

typedef struct rule {
  ca_element_op op, complex_op;
  int operands;
  kinds kinds;
  typing typing;
} rule;

// Only these need the long half of the complex library.
#define COMPLEX_LIBRARY(function, typing)                                                          \
  ((typing) == FLOATING || (function) == CA_POWER || (function) == CA_SIGN                         \
       ? "element/complex_math.cl"                                                                 \
       : NULL)
#define RULE(enumerator, name, operands, cost, kinds, typing)                                      \
  {{#name, NULL, cost, false, NULL},                                                               \
   {#name, COMPLEX_LIBRARY(CA_##enumerator, typing), 3 * (cost), false, NULL},                     \
   operands,                                                                                       \
   kinds,                                                                                          \
   typing},
static const rule rules[] = {CA_FUNCTIONS(RULE)};

int ca_function_operands(ca_function function) { return rules[function].operands; }

static ca_device *device_of(const ca_value *values) {
  while (!values->array) values++;
  return ca_array_device(values->array);
}

static ca_dtype common_dtype(const ca_device *device, const ca_value *values, int count) {
  ca_dtype dtype = CA_BOOL;
  for (int v = 0; v < count; v++)
    if (values[v].array) dtype = ca_dtype_promote(device, dtype, values[v].array->dtype);
  for (int v = 0; v < count; v++)
    if (!values[v].array) dtype = ca_dtype_promote_scalar(device, dtype, values[v].scalar.kind);
  return dtype;
}

static ca_dtype operand_dtype(const ca_device *device, typing typing, ca_dtype common) {
  switch (typing) {
  case COUNTING: return common == CA_BOOL ? CA_INT8 : common;
  case QUOTIENT:
    return ca_dtype_kind(common) >= CA_REAL ? common : ca_dtype_default(device, CA_REAL);
  case FLOATING:
  case FLOATING_PART:
  case FROM_PARTS: return ca_dtype_floating(device, common);
  default: return common;
  }
}

static ca_dtype result_dtype(typing typing, ca_dtype operands) {
  switch (typing) {
  case PART:
  case FLOATING_PART: return ca_dtype_part(operands);
  case FROM_PARTS: return ca_dtype_complex(operands);
  case TEST:
  case COMPARISON: return CA_BOOL;
  default: return operands;
  }
}

static ca_status make_operands(ca_runtime *runtime, const ca_value *values, int count,
                               ca_dtype dtype, ca_operand *operands, ca_shape *shape) {
  for (int v = 0; v < count; v++) {
    const ca_array *array = values[v].array;
    operands[v] = (ca_operand){
        .kind = array ? CA_ARRAY_OPERAND : CA_CONSTANT_OPERAND, .dtype = dtype, .array = array};
    CA_TRY(array ? ca_shape_broadcast(runtime, shape, &array->shape)
                 : ca_scalar_store(runtime, &values[v].scalar, dtype, &operands[v].value));
  }
  return CA_OK;
}

static bool is_number(const ca_value *value, double number) {
  const ca_scalar *scalar = &value->scalar;
  return !value->array &&
         (scalar->kind == CA_INTEGER ? (double)scalar->integer == number
                                     : scalar->kind == CA_REAL && scalar->re == number);
}

// A quicker function of the base alone, or NULL.
static const ca_element_op *fixed_power(const ca_value *exponent, ca_dtype dtype) {
  static const ca_element_op half = {.name = "half_power", .cost = 4},
                             cube = {.name = "cube", .cost = 2};
  if (ca_dtype_kind(dtype) != CA_REAL) return NULL;
  return is_number(exponent, 0.5) ? &half : is_number(exponent, 3) ? &cube : NULL;
}

static ca_status apply_as(ca_function function, const ca_value *values, ca_dtype dtype,
                          ca_array *result) {
  const rule *rule = &rules[function];
  ca_device *device = device_of(values);
  ca_operand operands[2];
  ca_shape shape = {0};
  CA_TRY(make_operands(device->runtime, values, rule->operands, dtype, operands, &shape));
  ca_element_call call = {ca_dtype_kind(dtype) == CA_COMPLEX ? &rule->complex_op : &rule->op, dtype,
                          result_dtype(rule->typing, dtype), operands, rule->operands};
  if (rule->typing == FROM_PARTS) call.op_dtype = call.dtype;
  const ca_element_op *power = function == CA_POWER ? fixed_power(&values[1], dtype) : NULL;
  if (power) call = (ca_element_call){power, dtype, dtype, operands, 1};
  return ca_node_elementwise(device, &call, &shape, result);
}

// What a comparison gives when the value on `side` is the lesser.
static ca_scalar answer_if_lesser(ca_function function, int side) {
  bool less = function == CA_LT || function == CA_LE,
       greater = function == CA_GT || function == CA_GE;
  return (ca_scalar){.kind = CA_BOOLEAN,
                     .integer = function == CA_NE || (side == 0 ? less : greater)};
}

// No dtype holds both a signed integer and a uint64, yet they compare exactly.
static ca_status compare_with_uint64(ca_function function, const ca_value *values, int signed_side,
                                     ca_array *result) {
  ca_scalar answer = answer_if_lesser(function, signed_side);
  const ca_array *with_sign = values[signed_side].array, *without = values[1 - signed_side].array;
  if (!with_sign)
    return ca_fill(ca_array_device(without), CA_BOOL, &without->shape, &answer, result);
  CA_SCOPED_ARRAY(negative);
  CA_SCOPED_ARRAY(as_unsigned);
  CA_TRY(ca_apply_scalar(CA_LT, with_sign, ca_integer_scalar(0), &negative));
  CA_TRY(apply_as(function, values, CA_UINT64, &as_unsigned));
  return ca_pick(&negative, ca_scalar_value(answer), ca_array_value(&as_unsigned), result);
}

static bool may_be_negative_integer(const ca_value *value) {
  if (!value->array) return value->scalar.kind == CA_INTEGER && value->scalar.integer < 0;
  return ca_dtype_kind(value->array->dtype) == CA_INTEGER &&
         ca_dtypes[value->array->dtype].is_signed;
}

static ca_status compare(ca_function function, const ca_value *values, ca_dtype dtype,
                         ca_array *result) {
  for (int side = 0; side < 2; side++) {
    const ca_value *value = &values[side];
    const ca_array *other = values[1 - side].array;
    if (other && other->dtype == CA_UINT64 && may_be_negative_integer(value))
      return compare_with_uint64(function, values, side, result);
    if (!value->array && ca_dtype_kind(dtype) == CA_INTEGER &&
        !ca_integer_fits(value->scalar.integer, dtype))
      dtype = CA_INT64;
  }
  return apply_as(function, values, dtype, result);
}

ca_status ca_apply(ca_function function, const ca_value *values, ca_array *result) {
  if (function == CA_POWER && is_number(&values[1], 2)) function = CA_SQUARE;
  const rule *rule = &rules[function];
  ca_device *device = device_of(values);
  ca_dtype common = common_dtype(device, values, rule->operands);
  if (!(rule->kinds & 1 << ca_dtype_kind(common)))
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "not defined for %s: %s", ca_dtype_name(common),
                   common == CA_BOOL         ? "use ~, or convert with :astype"
                   : rule->kinds == INTEGERS ? "it needs integers or booleans"
                                             : "it needs real numbers");
  ca_dtype dtype = operand_dtype(device, rule->typing, common);
  return rule->typing == COMPARISON ? compare(function, values, dtype, result)
                                    : apply_as(function, values, dtype, result);
}

ca_status ca_apply_unary(ca_function function, const ca_array *a, ca_array *result) {
  return ca_apply_binary(function, a, a, result);
}

ca_status ca_apply_binary(ca_function function, const ca_array *a, const ca_array *b,
                          ca_array *result) {
  return ca_apply(function, (ca_value[]){ca_array_value(a), ca_array_value(b)}, result);
}

ca_status ca_apply_scalar(ca_function function, const ca_array *a, ca_scalar b, ca_array *result) {
  return ca_apply(function, (ca_value[]){ca_array_value(a), ca_scalar_value(b)}, result);
}

ca_status ca_pick(const ca_array *condition, ca_value a, ca_value b, ca_array *result) {
  static const ca_element_op where = {.name = "where", .cost = 1};
  ca_device *device = ca_array_device(condition);
  ca_value choices[] = {a, b};
  ca_dtype dtype = common_dtype(device, choices, 2);
  ca_operand operands[3] = {{.kind = CA_ARRAY_OPERAND, .dtype = CA_BOOL, .array = condition}};
  ca_shape shape = condition->shape;
  CA_TRY(make_operands(device->runtime, choices, 2, dtype, operands + 1, &shape));
  return ca_node_elementwise(device, &(ca_element_call){&where, dtype, dtype, operands, 3}, &shape,
                             result);
}

ca_status ca_positions(ca_device *device, ca_dtype dtype, const ca_shape *shape, ca_array *result) {
  static const ca_element_op position = {.name = "position", .cost = 1, .positional = true};
  return ca_node_elementwise(device, &(ca_element_call){&position, dtype, dtype, NULL, 0}, shape,
                             result);
}
