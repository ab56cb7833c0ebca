// Takes the input as a template that may include itself, as a driver's log, and as a user's kernel.
#include "template/template.h"
#include "device/runtime.h"
#include "ops/custom/signature.h"

#include <assert.h>

static ca_template input;

static const ca_template *find(const char *name) { return *name == 's' ? &input : NULL; }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const ca_hole holes[] = {{"T", "float"}, {"n", "-3"}, {"e", ""}, {"lines", "(\n\n${T}"}};
  static ca_runtime runtime;
  static ca_signature signature;
  ca_text log = {0}, error = {0};
  ca_source source = {.find_include = find};
  input = (ca_template){"input", (const char *)bytes, size};
  if (!ca_source_render(&source, &input, holes, CA_COUNT(holes), &error)) {
    assert(error.length > 0);
    ca_source_free(&source);
    ca_text_free(&error);
    ca_source_append(&source, &input);
  }
  bool valid = ca_source_validate(&source, &error);
  assert(valid == (error.length == 0));
  if (valid && ca_read_signature(&runtime, &source, NULL, &signature) == CA_OK)
    assert(signature.count <= CA_MOST_PARAMETERS);
  ca_text_append(&log, input.text, size);
  ca_source_explain_log(&source, ca_text_string(&log), &error);
  ca_text_free(&log);
  ca_text_free(&error);
  ca_source_free(&source);
  return 0;
}
