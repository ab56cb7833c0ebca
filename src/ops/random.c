#include "ops/random.h"

#define INTEGER_OP(name, cost)                                                                     \
  { "random_" #name, "random/integer.cl", cost, true, NULL }
#define REAL_OP(name, cost)                                                                        \
  { "random_" #name, "random/real.cl", cost, true, NULL }

// As in kernels/random/: the words set aside for each element of a rejection sampler, and the
// blocks that key a permutation.
enum { TURNS = 128, PERMUTATION_BLOCKS = 3 };
enum { BLOCK_BYTES = 16, STATE_OPERANDS = 3 };

typedef struct sampler {
  ca_element_op op;
  int turns;
} sampler;

static const sampler samplers[] = {
    [CA_BITS] = {INTEGER_OP(bits, 10), 1},
    [CA_UNIFORM] = {REAL_OP(uniform, 12), 1},
    [CA_NORMAL] = {REAL_OP(normal, 30), 1},
    [CA_EXPONENTIAL] = {REAL_OP(exponential, 20), 1},
    [CA_LOGNORMAL] = {REAL_OP(normal, 30), 1},
    [CA_GAMMA] = {REAL_OP(gamma, 200), TURNS},
    [CA_BETA] = {REAL_OP(beta, 400), TURNS},
    [CA_INTEGERS] = {INTEGER_OP(integers, 30), TURNS},
    [CA_BERNOULLI] = {INTEGER_OP(bernoulli, 12), 2},
    [CA_POISSON] = {REAL_OP(poisson, 300), TURNS},
    [CA_BINOMIAL] = {REAL_OP(binomial, 400), TURNS},
};

static ca_operand word_operand(uint64_t word) {
  return (ca_operand){.kind = CA_UNIFORM_OPERAND, .dtype = CA_UINT64, .value.u64 = word};
}

static void put_state(const ca_generator *generator, ca_operand *operands) {
  operands[0] = word_operand(generator->seed);
  operands[1] = word_operand(generator->block);
  operands[2] = word_operand(generator->stream);
}

static ca_status hand_over(const ca_array *made, uint64_t blocks, ca_generator *generator,
                           ca_array *result) {
  if (blocks > UINT64_MAX - generator->block)
    return CA_FAIL(ca_array_runtime(made), CA_BAD_INPUT,
                   "the generator has used all 2^64 blocks of its stream: take another stream");
  generator->block += blocks;
  ca_array_share(made, result);
  return CA_OK;
}

// The type that the kernel works in, which is as wide as its words.
static ca_dtype working_dtype(const ca_draw *draw) {
  switch (draw->distribution) {
  case CA_BITS: return draw->dtype;
  case CA_INTEGERS: return CA_UINT64;
  case CA_BERNOULLI: return CA_UINT32;
  default: return draw->precision;
  }
}

static ca_dtype sampled_dtype(const ca_draw *draw) {
  switch (draw->distribution) {
  case CA_BERNOULLI: return CA_BOOL;
  case CA_POISSON:
  case CA_BINOMIAL: return CA_INT64;
  default: return working_dtype(draw);
  }
}

static ca_status make_leaf(ca_device *device, const ca_generator *generator, const ca_draw *draw,
                           ca_array *leaf) {
  ca_dtype working = working_dtype(draw);
  ca_dtype given = draw->distribution == CA_BERNOULLI ? CA_UINT64 : working;
  int count = ca_distributions[draw->distribution].parameter_count;
  ca_operand operands[STATE_OPERANDS + CA_MOST_PARAMETERS];
  put_state(generator, operands);
  for (int p = 0; p < count; p++) {
    const ca_value *value = &draw->parameters[p];
    ca_operand *operand = &operands[STATE_OPERANDS + p];
    *operand = (ca_operand){.kind = value->array ? CA_ARRAY_OPERAND : CA_CONSTANT_OPERAND,
                            .dtype = given,
                            .array = value->array};
    if (!value->array)
      CA_TRY(ca_scalar_store(device->runtime, &value->scalar, given, &operand->value));
  }
  ca_element_call call = {&samplers[draw->distribution].op, working, sampled_dtype(draw), operands,
                          STATE_OPERANDS + count};
  return ca_node_elementwise(device, &call, &draw->shape, leaf);
}

// The kernel compares whole numbers, which needs no doubles. `held` keeps a scaled array.
static ca_status scale_chance(ca_value *chance, ca_array *held) {
  if (!chance->array) {
    chance->scalar.re *= 0x1p63;
    return CA_OK;
  }
  CA_TRY(ca_apply_scalar(CA_MULTIPLY, chance->array, ca_real_scalar(0x1p63), held));
  chance->array = held;
  return CA_OK;
}

static bool draws_indices(const ca_draw *draw) {
  const ca_value *low = &draw->parameters[0], *high = &draw->parameters[1];
  return draw->distribution == CA_INTEGERS && !low->array && !high->array &&
         low->scalar.integer >= 1 && high->scalar.integer >= 1;
}

ca_status ca_random(ca_device *device, ca_generator *generator, const ca_draw *draw,
                    ca_array *result) {
  CA_TRY(ca_draw_check(device, draw));
  CA_SCOPED_ARRAY(made);
  CA_SCOPED_ARRAY(chances);
  ca_draw scaled = *draw;
  if (draw->distribution == CA_BERNOULLI) CA_TRY(scale_chance(scaled.parameters, &chances));
  CA_TRY(make_leaf(device, generator, &scaled, &made));
  if (draw->distribution == CA_LOGNORMAL) CA_TRY(ca_apply_unary(CA_EXP, &made, &made));
  CA_TRY(ca_cast(&made, draw->dtype, &made));
  if (draws_indices(draw)) made.storage->as_indices.length = draw->parameters[1].scalar.integer;
  int64_t blocks_a_turn =
      ca_divide_up(ca_array_size(&made), BLOCK_BYTES / ca_dtype_size(working_dtype(draw)));
  return hand_over(&made, blocks_a_turn * samplers[draw->distribution].turns, generator, result);
}

ca_status ca_random_permutation(ca_device *device, ca_generator *generator, int64_t size,
                                const ca_shape *shape, ca_array *result) {
  static const ca_element_op permutation = INTEGER_OP(permutation, 100);
  if (size > CA_MOST_ELEMENTS)
    return CA_FAIL(device->runtime, CA_BAD_INPUT, "at most 2^40 elements can be permuted");
  ca_operand operands[] = {
      [STATE_OPERANDS] = word_operand(size),
      {.kind = CA_UNIFORM_OPERAND, .dtype = CA_UINT32, .value.u32 = ca_log2_up(size) / 2}};
  put_state(generator, operands);
  ca_element_call call = {&permutation, CA_UINT64, CA_UINT64, operands, CA_COUNT(operands)};
  CA_SCOPED_ARRAY(made);
  CA_TRY(ca_node_elementwise(device, &call, shape, &made));
  CA_TRY(ca_cast(&made, CA_INT64, &made));
  made.storage->as_indices = (ca_known_indices){size, ca_array_size(&made) <= size};
  return hand_over(&made, PERMUTATION_BLOCKS, generator, result);
}
