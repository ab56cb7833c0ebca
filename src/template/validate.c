#include "template/template.h"

#include "template/brackets.h"
#include "template/initializers.h"
#include "template/preprocess.h"
#include "template/source_map.h"
#include "template/splice.h"

#include <stdlib.h>

static bool check(const char *text, size_t length, ca_fault *fault) {
  char *spliced = ca_splice(text, length);
  if (!spliced) return ca_refuse(fault, 0, "out of memory");
  ca_certain certain = {0};
  bool ok = ca_preprocess(spliced, length, &certain, fault) &&
            ca_match_brackets(&certain.tokens, certain.is_cut_short, fault) &&
            ca_check_initializers(&certain.tokens, fault);
  free(certain.tokens.at);
  free(spliced);
  return ok;
}

bool ca_source_validate(const ca_source *source, ca_text *error) {
  if (!ca_source_check_size(source, error)) return false;
  ca_fault fault;
  if (check(ca_text_string(&source->text), source->text.length, &fault)) return true;
  ca_source_add_place(source, fault.offset, error);
  ca_text_printf(error, ": %s", fault.reason);
  if (fault.names_opener) {
    ca_text_add(error, " ");
    ca_source_add_place(source, fault.opener, error);
  }
  ca_source_add_excerpt(source, fault.offset, error);
  return false;
}
