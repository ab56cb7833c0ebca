#include "ops/random.h"

typedef struct sampler {
  ca_element_op op;
  int parameter_count;
} sampler;

static const sampler samplers[] = {
    [CA_BITS] = {{"random_bits", "random/integer.cl", 10, true}, 0},
    [CA_UNIFORM] = {{"random_uniform", "random/real.cl", 12, true}, 2},
    [CA_NORMAL] = {{"random_normal", "random/real.cl", 30, true}, 2},
    [CA_EXPONENTIAL] = {{"random_exponential", "random/real.cl", 20, true}, 1},
};

static ca_operand word_operand(uint64_t word) {
  return (ca_operand){.kind = CA_UNIFORM_OPERAND, .dtype = CA_UINT64, .value.u64 = word};
}

ca_status ca_random(ca_device *device, ca_generator *generator, const ca_draw *draw,
                    ca_array *result) {
  const sampler *sampler = &samplers[draw->distribution];
  ca_operand operands[3 + CA_MOST_PARAMETERS] = {word_operand(generator->seed),
                                                 word_operand(generator->block),
                                                 word_operand(generator->stream)};
  for (int p = 0; p < sampler->parameter_count; p++) {
    operands[3 + p] = (ca_operand){.kind = CA_CONSTANT_OPERAND, .dtype = draw->dtype};
    CA_TRY(ca_scalar_store(device->runtime, &draw->parameters[p].scalar, draw->dtype,
                           &operands[3 + p].value));
  }
  ca_element_call call = {&sampler->op, draw->dtype, draw->dtype, operands,
                          3 + sampler->parameter_count};
  CA_TRY(ca_node_elementwise(device, &call, &draw->shape, result));
  generator->block += ca_divide_up(ca_array_size(result), 16 / ca_dtype_size(draw->dtype));
  return CA_OK;
}
