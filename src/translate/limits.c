// Proves indices in range, so that they need no check. An integer may have limits on both sides: a
// length, a captured number or zero, plus a constant. Where a proof compares two such quantities,
// the translation assumes what is true of them now, and serves only calls in which it still is.
#include "translate/translator.h"

#include <string.h>

enum { NONE, ZERO, FIRST_LISTED }; // a limit's quantity

static int64_t value_of(const ca_translation *translation, const ca_host *host, ca_limit limit) {
  if (limit.quantity == ZERO) return limit.offset;
  ca_quantity quantity = translation->quantities[limit.quantity - FIRST_LISTED];
  const ca_found *found = &host->found[quantity.capture];
  return limit.offset + (quantity.capture == 0           ? host->extents[quantity.axis]
                         : found->kind == CA_FOUND_ARRAY ? found->array->shape.dims[quantity.axis]
                                                         : found->number.integer);
}

bool ca_assumptions_hold(const ca_translation *translation, const ca_host *host) {
  for (int a = 0; a < translation->assumption_count && translation->omits_checks; a++) {
    const ca_limit *pair = translation->assumptions[a];
    if (value_of(translation, host, pair[0]) > value_of(translation, host, pair[1])) return false;
  }
  return true;
}

static bool is_at_most_now(const ca_translator *translator, ca_limit a, ca_limit b) {
  const ca_translation *translation = translator->translation;
  return a.quantity != NONE && b.quantity != NONE &&
         value_of(translation, translator->host, a) <= value_of(translation, translator->host, b);
}

static bool assume_at_most(ca_translator *translator, ca_limit a, ca_limit b) {
  ca_translation *translation = translator->translation;
  if (!is_at_most_now(translator, a, b)) return false;
  const ca_limit pair[] = {a, b};
  for (int known = 0; known < translation->assumption_count; known++)
    if (memcmp(translation->assumptions[known], pair, sizeof pair) == 0) return true;
  if (a.quantity == b.quantity) return true;
  if (translation->assumption_count == CA_MOST_ASSUMPTIONS) return false;
  memcpy(translation->assumptions[translation->assumption_count++], pair, sizeof pair);
  return true;
}

static ca_limit shifted(ca_limit limit, int64_t by) {
  bool fits =
      limit.quantity != NONE && by > INT16_MIN - limit.offset && by < INT16_MAX - limit.offset;
  return fits ? (ca_limit){limit.quantity, (int16_t)(limit.offset + by)} : (ca_limit){NONE, 0};
}

ca_limit ca_limit_of_constant(int64_t value) { return shifted((ca_limit){ZERO, 0}, value); }

ca_limit ca_limit_of_quantity(ca_translation *translation, ca_quantity quantity) {
  int q = 0;
  while (q < translation->quantity_count &&
         memcmp(&translation->quantities[q], &quantity, sizeof quantity) != 0)
    q++;
  if (q == CA_MOST_QUANTITIES) return (ca_limit){NONE, 0};
  translation->quantities[q] = quantity;
  translation->quantity_count += q == translation->quantity_count;
  return (ca_limit){(int16_t)(FIRST_LISTED + q), 0};
}

static ca_limit sum_of(ca_limit a, ca_limit b) {
  return b.quantity == ZERO   ? shifted(a, b.offset)
         : a.quantity == ZERO ? shifted(b, a.offset)
                              : (ca_limit){NONE, 0};
}

static ca_limit negated(ca_limit a) {
  return a.quantity == ZERO ? ca_limit_of_constant(-a.offset) : (ca_limit){NONE, 0};
}

ca_limits ca_limits_of_operation(ca_translator *translator, ca_opcode op, ca_limits a,
                                 ca_limits b) {
  if (op == OP_ADD) return (ca_limits){sum_of(a.least, b.least), sum_of(a.most, b.most)};
  if (op == OP_SUB)
    return (ca_limits){sum_of(a.least, negated(b.most)), sum_of(a.most, negated(b.least))};
  if (op == OP_MOD && assume_at_most(translator, ca_limit_of_constant(1), b.least))
    return (ca_limits){ca_limit_of_constant(0), shifted(b.most, -1)};
  return (ca_limits){0};
}

ca_limits ca_limits_of_counter(ca_limits start, ca_limits limit, ca_limits step) {
  if (step.least.quantity == ZERO && step.least.offset > 0)
    return (ca_limits){start.least, limit.most};
  if (step.most.quantity == ZERO && step.most.offset < 0)
    return (ca_limits){limit.least, start.most};
  return (ca_limits){0};
}

ca_limits ca_join_limits(ca_translator *translator, ca_limits a, ca_limits b) {
  ca_limits both = {0};
  if (assume_at_most(translator, a.least, b.least))
    both.least = a.least;
  else if (assume_at_most(translator, b.least, a.least))
    both.least = b.least;
  if (assume_at_most(translator, b.most, a.most))
    both.most = a.most;
  else if (assume_at_most(translator, a.most, b.most))
    both.most = b.most;
  return both;
}

// The old limit and the new one both hold, so choosing the tighter assumes nothing.
void ca_learn_order(const ca_translator *translator, ca_limits *low, int gap, ca_limits *high) {
  ca_limit most = shifted(high->most, -gap), least = shifted(low->least, gap);
  if (low->most.quantity == NONE || is_at_most_now(translator, most, low->most)) low->most = most;
  if (high->least.quantity == NONE || is_at_most_now(translator, high->least, least))
    high->least = least;
}

bool ca_is_surely_within(ca_translator *translator, ca_limits index, ca_quantity length) {
  ca_translation *translation = translator->translation;
  bool within = assume_at_most(translator, ca_limit_of_constant(1), index.least) &&
                assume_at_most(translator, index.most, ca_limit_of_quantity(translation, length));
  translation->omits_checks |= within;
  return within;
}
