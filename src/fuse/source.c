#include "fuse/source.h"

#include "fuse/hole.h"
#include "fuse/library.h"
#include "fuse/step.h"

// Arguments are named a0, a1... across the kernel, and values v0, v1... within a hole.
typedef struct writer {
  ca_libraries libraries;
  const ca_steps *steps;
  const ca_step *hole;
  int argument_count;
  ca_text parameters, arguments, body;
} writer;

static int declare(writer *writer, const char *before, const char *type, const char *after) {
  ca_text_printf(&writer->parameters, "%s%s %sa%d, ", before, type, after, writer->argument_count);
  ca_text_printf(&writer->arguments, "a%d, ", writer->argument_count);
  return writer->argument_count++;
}

// Declares a buffer, its offset and its axes, and returns the number of the first.
static int declare_place(writer *writer, const ca_step *step, int value) {
  const char *space = step->kind == CA_STEP_WRITE ? "global " : "global const ";
  int buffer = declare(writer, space, ca_dtypes[step->dtype].element, "*restrict ");
  declare(writer, "", "index_t", "");
  if (step->count == 0) return buffer;
  ca_text_printf(&writer->body, "  const axis_t axes%d[%d] = {", value, step->count);
  for (int axis = 0; axis < step->count; axis++)
    ca_text_printf(&writer->body, "%sa%d", axis ? ", " : "", declare(writer, "", "axis_t", ""));
  ca_text_add(&writer->body, "};\n");
  return buffer;
}

static void write_access(writer *writer, const ca_step *step, int value) {
  ca_lanes_type names = ca_lanes_type_of(step->dtype, step->lanes);
  ca_text *body = &writer->body;
  int buffer = declare_place(writer, step, value);
  if (step->kind == CA_STEP_READ)
    ca_text_printf(body, "  %s v%d = read_", names.type, value);
  else
    ca_text_add(body, "  write_");
  ca_text_printf(body, "%s_%s(a%d, a%d, %d, i", step->count ? "strided" : "plain", names.suffix,
                 buffer, buffer + 1, step->flags);
  if (step->count) ca_text_printf(body, ", axes%d, %d", value, step->count);
  if (step->kind == CA_STEP_WRITE) ca_text_printf(body, ", v%d, count", step->inputs[0]);
  ca_text_add(body, ");\n");
}

static bool write_call(writer *writer, const ca_step *step, int value) {
  const ca_element_op *op =
      step->kind == CA_STEP_CALL ? step->subject : writer->steps->made[step - writer->steps->at];
  ca_text *body = &writer->body;
  ca_text_printf(body, "  %s v%d = %s_%s(", ca_lanes_type_of(step->dtype, step->lanes).type, value,
                 op->name, ca_lanes_type_of(step->op_dtype, step->lanes).suffix);
  if (op->positional) ca_text_printf(body, "i, %d", writer->hole->flags & CA_ALIGNED);
  for (int o = 0; o < step->count; o++)
    ca_text_printf(body, "%sv%d", o || op->positional ? ", " : "", step->inputs[o]);
  ca_text_add(body, ");\n");
  if (op->made) return ca_need_made(&writer->libraries, op->made, step->op_dtype, step->lanes);
  return op->library ? ca_need_library(&writer->libraries, op->library, step->op_dtype, step->lanes)
                     : ca_need_type(&writer->libraries, step->op_dtype, step->lanes);
}

static bool write_step(writer *writer, const ca_step *step) {
  ca_lanes_type names = ca_lanes_type_of(step->dtype, step->lanes);
  const char *element = ca_dtypes[step->dtype].element;
  ca_text *body = &writer->body;
  int value = (int)(step - writer->hole);
  switch (step->kind) {
  case CA_STEP_READ:
  case CA_STEP_WRITE: write_access(writer, step, value); break;
  case CA_STEP_CONSTANT:
    ca_text_printf(body, "  %s v%d = splat_%s(a%d);\n", names.type, value, names.suffix,
                   declare(writer, "", element, ""));
    break;
  case CA_STEP_UNIFORM:
    ca_text_printf(body, "  %s v%d = a%d;\n", element, value, declare(writer, "", element, ""));
    return true;
  case CA_STEP_TABLE: {
    int buffer = declare_place(writer, step, value);
    ca_text_printf(body, "  global const %s *v%d = a%d + a%d;\n", element, value, buffer,
                   buffer + 1);
    return true;
  }
  case CA_STEP_INCOMING: ca_text_printf(body, "  %s v%d = value;\n", names.type, value); break;
  case CA_STEP_CAST:
    ca_text_printf(body, "  %s v%d = cast_%s_%s(v%d);\n", names.type, value,
                   ca_lanes_type_of(step->op_dtype, step->lanes).suffix, names.suffix,
                   step->inputs[0]);
    return ca_need_cast(&writer->libraries, step->op_dtype, step->dtype, step->lanes);
  case CA_STEP_CALL:
  case CA_STEP_MADE_CALL:
    if (!write_call(writer, step, value)) return false;
    break;
  default: ca_text_printf(body, "  return v%d;\n", step->inputs[0]);
  }
  return ca_need_type(&writer->libraries, step->dtype, step->lanes);
}

static bool starts_hole(const ca_step *step) { return step->kind <= CA_STEP_STORE; }

enum { MOST_HOLES = 20 };

typedef struct written_hole {
  const ca_step *start;
  ca_text body;
} written_hole;

// The bodies wait until the end, since the parameter list and the libraries come before them.
static bool write_bodies(writer *writer, const ca_step *step, const ca_step *end,
                         written_hole *holes) {
  bool written = true;
  for (int h = 0; step < end && h < MOST_HOLES; h++) {
    writer->hole = step;
    written = written && ca_name_type(&writer->libraries, step->subject, step->dtype, step->lanes);
    for (step++; step < end && !starts_hole(step); step++)
      written = written && write_step(writer, step);
    holes[h] = (written_hole){writer->hole, writer->body};
    written = written && !writer->body.failed;
    writer->body = (ca_text){0};
  }
  return written && !writer->parameters.failed && !writer->arguments.failed;
}

static bool render_hole(const written_hole *hole, ca_source *source, ca_text *error) {
  if (!hole->start || hole->start->kind == CA_STEP_TYPE) return true;
  static const char *const templates[] = {[CA_STEP_LOAD] = "fuse/load.cl",
                                          [CA_STEP_THROUGH] = "fuse/through.cl",
                                          [CA_STEP_STORE] = "fuse/store.cl"};
  ca_lanes_type incoming = ca_lanes_type_of(hole->start->op_dtype, hole->start->lanes);
  ca_hole values[] = {{"name", hole->start->subject},
                      {"body", ca_text_string(&hole->body)},
                      {"incoming", incoming.type}};
  return ca_render_embedded(source, templates[hole->start->kind], values, CA_COUNT(values), error);
}

bool ca_render_steps(const void *recipe, size_t size, ca_source *source, ca_text *error) {
  writer writer = {.libraries = {.source = source, .error = error}, .steps = recipe};
  const ca_step *steps = writer.steps->at;
  written_hole holes[MOST_HOLES] = {0};
  bool rendered = write_bodies(&writer, steps, steps + size / sizeof *steps, holes);
  ca_hole lists[] = {{"parameters", ca_text_string(&writer.parameters)},
                     {"arguments", ca_text_string(&writer.arguments)}};
  rendered = rendered && ca_render_embedded(source, "fuse/holes.cl", lists, CA_COUNT(lists), error);
  for (int h = 0; h < MOST_HOLES; h++) {
    rendered = rendered && render_hole(&holes[h], source, error);
    ca_text_free(&holes[h].body);
  }
  ca_text_free(&writer.parameters);
  ca_text_free(&writer.arguments);
  return rendered;
}
