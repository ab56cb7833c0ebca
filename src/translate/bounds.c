// Which integers fit in 32 bits. A GPU takes twice as long over wider ones, and a CPU's vectors
// hold half as many.
#include "translate/translator.h"

enum { NARROW_BITS = 32 };

static ca_type within(int bits, bool natural) {
  ca_type type = ca_plain(CA_MAY_INTEGER);
  if (bits <= NARROW_BITS) type.bounds = (ca_bounds){bits, .natural = natural};
  return type;
}

// Unknown bounds count as too wide.
static int bits_of(ca_type type) { return type.bounds.bits ? type.bounds.bits : 64; }

static ca_type limited(ca_type type, ca_limits limits) {
  if (ca_is_narrow(type)) type.bounds.limits = limits;
  return type;
}

ca_type ca_type_of_integer(int64_t value) {
  ca_limit exact = ca_limit_of_constant(value);
  return limited(within(64 - __builtin_clrsbll(value), value >= 0), (ca_limits){exact, exact});
}

ca_type ca_type_of_quantity(ca_translation *translation, ca_quantity quantity, bool natural) {
  ca_limit exact = ca_limit_of_quantity(translation, quantity);
  return limited(within(CA_SMALL_BITS + 1, natural), (ca_limits){exact, exact});
}

ca_type ca_type_of_position(ca_translation *translation, int axis) {
  ca_type type = ca_type_of_quantity(translation, (ca_quantity){0, axis}, true);
  type.bounds.limits.least = ca_limit_of_constant(1);
  return type;
}

ca_type ca_type_of_element(ca_dtype dtype) {
  if (ca_dtype_kind(dtype) != CA_INTEGER)
    return ca_plain(dtype == CA_BOOL ? CA_MAY_BOOLEAN : CA_MAY_REAL);
  bool natural = !ca_dtypes[dtype].is_signed;
  int bits = 8 * ca_dtype_size(dtype);
  ca_limits of_byte = {ca_limit_of_constant(0), ca_limit_of_constant(UINT8_MAX)};
  return limited(within(bits + natural, natural), dtype == CA_UINT8 ? of_byte : (ca_limits){0});
}

ca_bounds ca_join_bounds(ca_translator *translator, ca_type a, ca_type b) {
  if (!(a.may & b.may & CA_MAY_INTEGER)) return a.may & CA_MAY_INTEGER ? a.bounds : b.bounds;
  ca_type both = within((int)ca_max(bits_of(a), bits_of(b)), a.bounds.natural && b.bounds.natural);
  return limited(both, ca_join_limits(translator, a.bounds.limits, b.bounds.limits)).bounds;
}

static ca_type width_of_operation(ca_opcode op, ca_type a, ca_type b) {
  int wider = (int)ca_max(bits_of(a), bits_of(b));
  bool natural = a.bounds.natural && b.bounds.natural;
  switch (op) {
  case OP_ADD: return within(wider + 1, natural);
  case OP_SUB: return within(wider + 1, false);
  case OP_MUL: return within(bits_of(a) + bits_of(b), natural);
  case OP_MOD: return within(bits_of(b), b.bounds.natural);
  case OP_IDIV: return within(bits_of(a) + !natural, natural);
  case OP_BAND:
    if (a.bounds.natural || b.bounds.natural)
      return within(bits_of(b.bounds.natural ? b : a), true);
    return within(wider, false);
  case OP_BOR:
  case OP_BXOR: return within(wider, natural);
  case OP_SHR: return within(natural ? bits_of(a) : 64, true);
  default: return ca_plain(CA_MAY_INTEGER);
  }
}

ca_type ca_type_of_operation(ca_translator *translator, ca_opcode op, ca_type a, ca_type b) {
  return limited(width_of_operation(op, a, b),
                 ca_limits_of_operation(translator, op, a.bounds.limits, b.bounds.limits));
}

ca_type ca_type_of_counter(ca_type start, ca_type limit, ca_type step) {
  int bits = limit.may == CA_MAY_INTEGER ? (int)ca_max(bits_of(start), bits_of(limit)) : 64;
  ca_type type =
      within(bits, start.bounds.natural && (step.bounds.natural || limit.bounds.natural));
  return limited(
      type, ca_limits_of_counter(start.bounds.limits, limit.bounds.limits, step.bounds.limits));
}

bool ca_integers_fit(ca_type type, ca_dtype dtype) {
  int bits = 8 * ca_dtype_size(dtype);
  return bits == 64 ||
         (ca_dtypes[dtype].is_signed ? bits_of(type) <= bits
                                     : type.bounds.natural && bits_of(type) <= bits + 1);
}

ca_label ca_integer_in(const ca_frame *frame, int r) {
  return ca_format("r%d.%s", r, ca_is_narrow(frame->types[r]) ? "low" : "i");
}

bool ca_is_small(int64_t value) { return bits_of(ca_type_of_integer(value)) <= CA_SMALL_BITS + 1; }

bool ca_is_small_array(const ca_array *array) {
  bool small = array->storage && ca_array_size(array) > 0 && array->storage->size <= INT32_MAX;
  for (int axis = 0; axis < array->shape.ndim; axis++)
    small &= ca_is_small(array->shape.dims[axis]);
  return small;
}
