#include "template/initializers.h"

#include "template/brackets.h"
#include "template/expression.h"
#include "template/list.h"
#include "template/template.h"

enum { MAX_RANK = 8, MAX_QUOTED_NAME = 48 };

// The object, or row of one, that a list in braces initializes.
typedef struct target {
  const ca_token *name;     // NULL when nothing is known of it
  uint32_t sizes[MAX_RANK]; // innermost first; 0 when not known
  size_t rank;
  size_t width; // of its built-in element type, or 0
  bool is_constant;
} target;

typedef struct scope {
  bool is_initializer;
  target row; // what a list directly inside initializes
} scope;

static size_t skip_attributes_backward(const ca_token *tokens, size_t at) {
  while (tokens[at].kind == ')' && tokens[at].partner > 1 &&
         ca_token_spells(&tokens[tokens[at].partner - 1], "__attribute__"))
    at = tokens[at].partner - 2;
  return at;
}

static uint32_t read_size(const ca_token *tokens, size_t close) {
  size_t first = tokens[close].partner + 1;
  int64_t size;
  return ca_evaluate_expression(tokens + first, close - first, &size) && size > 0 ? (uint32_t)size
                                                                                  : 0;
}

static void read_specifiers(const ca_token *tokens, size_t name, target *declared) {
  for (size_t at = name; at-- > 0 && tokens[at].kind == CA_TOKEN_NAME;) {
    const ca_token *word = &tokens[at];
    if (!declared->width) declared->width = ca_type_width(word);
    declared->is_constant |=
        ca_token_spells(word, "constant") || ca_token_spells(word, "__constant");
  }
}

// Reads `constant float2 name[4][8]` backward from the `=` after it.
static target read_declaration(const ca_token *tokens, size_t equals) {
  if (!equals) return (target){0};
  target declared = {0};
  size_t at = skip_attributes_backward(tokens, equals - 1);
  for (; tokens[at].kind == ']' && tokens[at].partner; at = tokens[at].partner - 1) {
    if (declared.rank == MAX_RANK) return (target){0};
    declared.sizes[declared.rank++] = read_size(tokens, at);
  }
  if (tokens[at].kind != CA_TOKEN_NAME || !at) return (target){0};
  if (tokens[at - 1].kind == '.' || tokens[at - 1].kind == CA_TOKEN_UNKNOWN) return (target){0};
  declared.name = &tokens[at];
  read_specifiers(tokens, at, &declared);
  return declared;
}

// 0 when a size is not known.
static size_t count_elements(const target *object) {
  uint64_t count = 1;
  for (size_t axis = 0; axis < object->rank; axis++) {
    count *= object->sizes[axis];
    if (count > UINT32_MAX) return 0;
  }
  return count;
}

// How much a list gives and how much its target takes, in one unit. `room` is 0 when not known.
typedef struct fit {
  size_t least, most, room;
  const char *unit;
} fit;

// Without inner braces, the list runs on through rows and vectors, and through the members of a
// type that is not built in.
static fit measure_fit(const target *object, const ca_list *list) {
  size_t count = list->elements, room = count_elements(object);
  if (list->braced_elements == count)
    return (fit){count, count, object->rank ? object->sizes[object->rank - 1] : 0, "elements"};
  if (list->braced_elements) return (fit){count, SIZE_MAX, room * object->width, "elements"};
  if (!object->width) return (fit){0, count, room, "elements"};
  if (object->width == 1 || list->least_components == count * object->width)
    return (fit){count, count, room, "elements"};
  return (fit){list->least_components, list->most_components, room * object->width, "components"};
}

// The one rule stricter than C, which fills the rest with zeros: a short table of numbers in
// constant memory has been cut off, unless it is the idiom {0}.
static bool must_be_full(const target *object, const ca_token *open, const ca_list *list) {
  bool is_zero_idiom = list->elements == 1 && !(open->contents & CA_HOLDS_NONZERO);
  return object->is_constant && object->rank && !(open->contents & CA_HOLDS_NAME) && !is_zero_idiom;
}

static bool check_fit(const target *object, const ca_token *open, const ca_list *list,
                      ca_fault *fault) {
  fit found = measure_fit(object, list);
  bool is_long = found.least > found.room;
  bool is_short = found.most < found.room && must_be_full(object, open, list);
  if (!found.room || !(is_long || is_short)) return true;
  uint32_t length = object->name->length < MAX_QUOTED_NAME ? object->name->length : MAX_QUOTED_NAME;
  return ca_refuse(fault, open->offset, "%s initializer of '%.*s': expected %zu %s, found %zu",
                   is_long ? "overlong" : "truncated", (int)length, object->name->text, found.room,
                   found.unit, is_long ? found.least : found.most);
}

static bool check_initializer(const ca_token *tokens, size_t open, const scope *outer, scope *inner,
                              ca_fault *fault) {
  int before = open ? tokens[open - 1].kind : 0;
  bool is_row = outer->is_initializer && (before == '{' || before == ',');
  if (!tokens[open].partner || (before != '=' && !is_row)) return true;
  ca_list list;
  if (!ca_read_list(tokens, open, &list, fault)) return false;
  target object = is_row ? outer->row : read_declaration(tokens, open - 1);
  bool is_known = object.name && list.is_countable;
  inner->is_initializer = true;
  inner->row.name = NULL;
  if (is_known && object.rank && list.braced_elements == list.elements) {
    inner->row = object;
    inner->row.rank--;
  }
  return !is_known || check_fit(&object, &tokens[open], &list, fault);
}

static bool check_vector_literal(const ca_tokens *tokens, size_t at, ca_fault *fault) {
  size_t width = ca_vector_literal_width(tokens->at, at, tokens->count);
  if (!width) return true;
  ca_list list;
  if (!ca_read_list(tokens->at, at + 3, &list, fault)) return false;
  bool is_broadcast = list.least_components == 1;
  bool is_long = list.least_components > width, is_short = list.most_components < width;
  if (!list.is_countable || is_broadcast || !(is_long || is_short)) return true;
  const ca_token *type = &tokens->at[at + 1];
  return ca_refuse(fault, tokens->at[at].offset,
                   "vector literal of %.*s: expected %zu components, found %zu", (int)type->length,
                   type->text, width, is_long ? list.least_components : list.most_components);
}

bool ca_check_initializers(ca_tokens *tokens, ca_fault *fault) {
  ca_note_contents(tokens);
  scope scopes[CA_MAX_BRACKET_DEPTH + 1];
  size_t depth = 0;
  scopes[0].is_initializer = false;
  for (size_t i = 0; i < tokens->count; i++) {
    int kind = tokens->at[i].kind;
    if (ca_is_closer(kind) && depth) depth--;
    if (ca_closer_of(kind)) scopes[++depth].is_initializer = false;
    if (kind == '(' && !check_vector_literal(tokens, i, fault)) return false;
    if (kind == '{' && !check_initializer(tokens->at, i, &scopes[depth - 1], &scopes[depth], fault))
      return false;
    if (kind == ';' && i && tokens->at[i - 1].kind == '=')
      return ca_refuse(fault, tokens->at[i].offset, "empty initializer");
  }
  return true;
}
