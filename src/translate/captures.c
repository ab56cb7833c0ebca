// The values that a function reaches through its upvalues, and what a translation assumes of them.
#include "translate/translator.h"

#include <inttypes.h>
#include <string.h>

// These become literals, and so take none of a kernel's arguments.
static bool is_constant(const ca_path *path) {
  static const char *const names[] = {"pi", "huge", "maxinteger", "mininteger"};
  for (int n = 0; n < CA_COUNT(names) && path->step == CA_FIELD && path->parent > 0; n++)
    if (strcmp(path->name, names[n]) == 0) return true;
  return false;
}

static ca_hash traits_of(const ca_found *found, const ca_path *path) {
  int64_t facts[5] = {found->kind};
  if (found->kind == CA_FOUND_FUNCTION)
    return ca_hash_add((ca_hash){0}, found->bytecode.bytes, found->bytecode.size);
  if (found->kind == CA_FOUND_MATH) facts[1] = found->math;
  if (found->kind == CA_FOUND_INTEGER)
    facts[1] = is_constant(path) ? found->number.integer : ca_is_small(found->number.integer);
  if (found->kind == CA_FOUND_REAL && is_constant(path))
    memcpy(&facts[1], &found->number.re, sizeof(double));
  if (found->kind == CA_FOUND_ARRAY) {
    int ndim = found->array->shape.ndim;
    facts[1] = found->array->dtype;
    facts[2] = ndim;
    facts[3] = ndim > 0 && found->array->strides[ndim - 1] == 1;
    facts[4] = ca_is_small_array(found->array);
  }
  return ca_hash_add((ca_hash){0}, facts, sizeof facts);
}

static ca_capture look(ca_host *host, int capture, const ca_path *path) {
  if (path->step == CA_INNER)
    host->found[capture] = (ca_found){CA_FOUND_FUNCTION, .bytecode = {"", 0}};
  else
    host->look(host, capture, path);
  const ca_found *found = &host->found[capture];
  int original = found->identity ? 0 : capture;
  while (host->found[original].identity != found->identity) original++;
  return (ca_capture){*path, traits_of(found, path), .original = original};
}

bool ca_translation_fits(const ca_translation *translation, ca_host *host) {
  for (int c = 1; c < translation->capture_count; c++) {
    const ca_capture *before = &translation->captures[c];
    ca_capture now = look(host, c, &before->path);
    if (now.original != before->original || !ca_hash_equal(now.traits, before->traits))
      return false;
  }
  return ca_assumptions_hold(translation, host);
}

static bool same_path(const ca_path *a, const ca_path *b) {
  return a->step == b->step && a->parent == b->parent && a->number == b->number &&
         (a->step != CA_FIELD || strcmp(a->name, b->name) == 0);
}

int ca_capture_at(ca_frame *frame, ca_path path) {
  ca_translation *translation = frame->translator->translation;
  int c = 0;
  while (c < translation->capture_count && !same_path(&translation->captures[c].path, &path)) c++;
  if (c == CA_MOST_CAPTURES)
    ca_refuse_here(frame, "the function captures more than %d values", CA_MOST_CAPTURES);
  if (c == translation->capture_count) {
    translation->captures[c] = look(frame->translator->host, c, &path);
    translation->capture_count++;
  }
  return translation->captures[c].original;
}

ca_label ca_capture_name(const ca_translation *translation, int capture) {
  const ca_path *path = &translation->captures[capture].path;
  if (path->step == CA_ITSELF) return ca_format("the function");
  if (path->step == CA_INNER) return ca_format("an inner function");
  if (path->step == CA_UPVALUE)
    return path->name ? ca_format("%s", path->name)
                      : ca_format("upvalue %d", (int)path->number + 1);
  ca_label parent = ca_capture_name(translation, path->parent);
  if (path->step == CA_LENGTH) return ca_format("#%s", parent.text);
  if (path->step == CA_ELEMENT) return ca_format("%s[%" PRId64 "]", parent.text, path->number);
  return strcmp(parent.text, "_ENV") == 0 ? ca_format("%s", path->name)
                                          : ca_format("%s.%s", parent.text, path->name);
}

static void set_number(ca_frame *frame, int r, int c) {
  ca_capture *capture = &frame->translator->translation->captures[c];
  const ca_scalar *number = &frame->translator->host->found[c].number;
  bool is_integer = number->kind == CA_INTEGER;
  capture->is_argument = !is_constant(&capture->path);
  ca_type type = ca_plain(is_integer ? CA_MAY_INTEGER : CA_MAY_REAL);
  if (is_integer && ca_is_small(number->integer))
    type = ca_type_of_quantity(frame->translator->translation, (ca_quantity){c, 0}, false);
  if (capture->is_argument)
    ca_set(frame, r, type, "LUA(%s)(scope->c%d)", is_integer ? "integer" : "real", c);
  else
    ca_set_constant(frame, r,
                    &(ca_constant){is_integer ? CA_INTEGER_CONSTANT : CA_REAL_CONSTANT,
                                   number->integer, number->re, NULL});
}

void ca_set_captured(ca_frame *frame, int r, int capture) {
  const ca_found *found = &frame->translator->host->found[capture];
  switch (found->kind) {
  case CA_FOUND_NIL: ca_set(frame, r, ca_named(CA_MAY_NIL, capture), "LUA(nil)()"); break;
  case CA_FOUND_FALSE: ca_set_constant(frame, r, &(ca_constant){.kind = CA_FALSE_CONSTANT}); break;
  case CA_FOUND_TRUE: ca_set_constant(frame, r, &(ca_constant){.kind = CA_TRUE_CONSTANT}); break;
  case CA_FOUND_INTEGER:
  case CA_FOUND_REAL: set_number(frame, r, capture); break;
  case CA_FOUND_OTHER:
    ca_refuse_here(frame, "'%s' is %s, which a device can't use",
                   ca_capture_name(frame->translator->translation, capture).text,
                   found->description);
  default: // a row's integer is its offset in the array
    ca_set(frame, r, ca_named(CA_MAY_OBJECT, capture), "LUA(integer)(0)");
  }
}
