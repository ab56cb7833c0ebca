#include "fuse/describe.h"

#include "fuse/source.h"
#include "fuse/step.h"

static void describe_step(const ca_step *step, ca_text *text) {
  const char *dtype = ca_dtype_name(step->dtype), *layout = step->count ? "strided " : "";
  const char *comma = text->length && text->bytes[text->length - 1] == ':' ? " " : ", ";
  switch (step->kind) {
  case CA_STEP_LOAD:
  case CA_STEP_THROUGH:
  case CA_STEP_STORE:
    ca_text_printf(text, "%s%s:", text->length ? "\n" : "", (const char *)step->subject);
    break;
  case CA_STEP_READ: ca_text_printf(text, "%sread %s%s", comma, layout, dtype); break;
  case CA_STEP_WRITE: ca_text_printf(text, "%swrite %s%s", comma, layout, dtype); break;
  case CA_STEP_CAST: ca_text_printf(text, "%scast to %s", comma, dtype); break;
  case CA_STEP_CALL:
    ca_text_printf(text, "%s%s", comma, ((const ca_element_op *)step->subject)->name);
    break;
  case CA_STEP_MADE_CALL: ca_text_printf(text, "%sa Lua function", comma); break;
  default: break;
  }
}

void ca_describe_holes(const ca_kernel *kernel, ca_text *text) {
  if (kernel->write_preamble != ca_render_steps) return;
  const ca_step *steps = kernel->preamble_recipe;
  for (size_t s = 0; s < kernel->preamble_size / sizeof *steps; s++) describe_step(&steps[s], text);
}
