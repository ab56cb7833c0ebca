#include "ops/custom/signature.h"

#include "template/brackets.h"
#include "template/list.h"
#include "template/preprocess.h"
#include "template/splice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TYPEDEF_DEPTH = 16 };

typedef struct span {
  const ca_token *at, *end;
} span;

// OpenCL's keywords may start with two underscores.
static bool is_keyword(const ca_token *token, const char *word) {
  ca_token bare = *token;
  if (bare.kind != CA_TOKEN_NAME) return false;
  if (bare.length > 2 && strncmp(bare.text, "__", 2) == 0) bare.text += 2, bare.length -= 2;
  return ca_token_spells(&bare, word);
}

// Past one token, a bracketed group, or an attribute.
static const ca_token *after(const ca_token *at, const ca_token *end) {
  if (is_keyword(at, "attribute__") && at + 1 < end) at++;
  int depth = 0;
  do {
    depth += (ca_closer_of(at->kind) != 0) - ca_is_closer(at->kind);
  } while (++at < end && depth > 0);
  return at;
}

static const ca_token *find_kind(span tokens, int kind) {
  while (tokens.at < tokens.end && tokens.at->kind != kind)
    tokens.at = after(tokens.at, tokens.end);
  return tokens.at;
}

static bool read_builtin_type(const char *word, ca_raw_parameter *parameter) {
  size_t generic = strlen(CA_GENERIC_TYPE);
  if (strncmp(word, CA_GENERIC_TYPE, generic) == 0 && word[generic]) {
    parameter->generic = word[generic] - '0';
    return true;
  }
  ca_token token = {word, (uint32_t)strlen(word), .kind = CA_TOKEN_NAME};
  int width = (int)ca_type_width(&token);
  for (ca_dtype dtype = CA_INT8; width && dtype <= CA_FLOAT64; dtype++) {
    if (strncmp(word, ca_dtypes[dtype].element, strlen(ca_dtypes[dtype].element)) != 0) continue;
    parameter->dtype = dtype;
    parameter->width = width;
    return true;
  }
  return false;
}

static void read_type(span before, span words, ca_raw_parameter *parameter, int depth);

static void follow_typedef(span before, const char *name, ca_raw_parameter *parameter, int depth) {
  for (const ca_token *at = before.at; at < before.end; at = after(at, before.end)) {
    if (!is_keyword(at, "typedef")) continue;
    const ca_token *last = find_kind((span){at, before.end}, ';') - 1;
    if (last > at && ca_token_spells(last, name) && depth < MOST_TYPEDEF_DEPTH) {
      read_type((span){before.at, at}, (span){at + 1, last}, parameter, depth + 1);
      return;
    }
    if ((at = last + 1) == before.end) return;
  }
}

// Notes a word that is not a type's name, or returns false.
static bool read_qualifier(const ca_token *word, ca_raw_parameter *parameter) {
  if (is_keyword(word, "global") || is_keyword(word, "constant"))
    parameter->passing = CA_GLOBAL_POINTER;
  if (is_keyword(word, "local")) parameter->passing = CA_LOCAL_POINTER;
  parameter->is_const |= is_keyword(word, "const") || is_keyword(word, "constant");
  static const char *const others[] = {"global",   "constant", "local",    "const",  "private",
                                       "volatile", "restrict", "unsigned", "signed", "attribute__"};
  for (int o = 0; o < CA_COUNT(others); o++)
    if (is_keyword(word, others[o])) return true;
  return word->kind != CA_TOKEN_NAME;
}

// What follows a `*` describes the pointer, and not the elements.
static void read_type(span before, span words, ca_raw_parameter *parameter, int depth) {
  const ca_token *name = NULL;
  bool is_unsigned = false;
  words.end = find_kind(words, '*');
  for (const ca_token *word = words.at; word < words.end; word = after(word, words.end)) {
    is_unsigned |= is_keyword(word, "unsigned");
    if (!read_qualifier(word, parameter) && (!name || ca_token_spells(name, "int"))) name = word;
  }
  char type[sizeof parameter->type];
  snprintf(type, sizeof type, "%s%.*s", is_unsigned ? "u" : "", name ? (int)name->length : 3,
           name ? name->text : "int");
  if (depth == 0) memcpy(parameter->type, type, sizeof type);
  if (!read_builtin_type(type, parameter)) follow_typedef(before, type, parameter, depth);
}

static bool read_parameter(span before, span words, ca_raw_parameter *parameter) {
  const ca_token *name = NULL;
  for (const ca_token *word = words.at; word < words.end; word = after(word, words.end))
    if (word->kind == CA_TOKEN_NAME && !is_keyword(word, "attribute__")) name = word;
  if (!name || name == words.at || find_kind(words, CA_TOKEN_UNKNOWN) < words.end) return false;
  *parameter = (ca_raw_parameter){.dtype = CA_DTYPE_COUNT, .generic = -1};
  snprintf(parameter->name, sizeof parameter->name, "%.*s", (int)name->length, name->text);
  read_type(before, (span){words.at, name}, parameter, 0);
  return true;
}

// `open` is the bracket after the kernel's name.
static ca_status read_parameters(ca_runtime *runtime, span all, const ca_token *open,
                                 ca_signature *signature) {
  span rest = {open + 1, after(open, all.end) - 1};
  if (rest.at + 1 == rest.end && is_keyword(rest.at, "void")) return CA_OK;
  while (rest.at < rest.end) {
    span words = {rest.at, find_kind(rest, ',')};
    if (signature->count == CA_MOST_PARAMETERS)
      return CA_FAIL(runtime, CA_BAD_INPUT, "%s has more than %d parameters", signature->name,
                     CA_MOST_PARAMETERS);
    if (!read_parameter((span){all.at, open}, words, &signature->parameters[signature->count++]))
      return CA_FAIL(runtime, CA_BAD_INPUT,
                     "parameter %d of %s is not a type and a name: write it out, without a macro "
                     "that has parameters or an #if that only a driver can decide",
                     signature->count, signature->name);
    rest.at = words.end + 1;
  }
  return CA_OK;
}

// Moves `*at` to the ';' or the body that ends its declaration. Returns the bracket after the name
// if that defines a kernel, and otherwise NULL.
static const ca_token *read_declaration(const ca_token **at, const ca_token *end) {
  const ca_token *open = NULL;
  for (bool is_kernel = false; *at < end; *at = after(*at, end)) {
    if ((*at)->kind == ';') return NULL;
    if ((*at)->kind == '{') return open && open[-1].kind == CA_TOKEN_NAME ? open : NULL;
    if ((*at)->kind == '(' && is_kernel && !open) open = *at;
    is_kernel |= is_keyword(*at, "kernel");
  }
  return NULL;
}

static ca_status find_kernel(ca_runtime *runtime, span all, const char *name,
                             ca_signature *signature) {
  const ca_token *found = NULL;
  ca_label names = {""};
  int count = 0;
  for (const ca_token *at = all.at; at < all.end; at = after(at, all.end)) {
    const ca_token *open = read_declaration(&at, all.end);
    if (at == all.end) break;
    if (!open) continue;
    size_t used = strlen(names.text);
    snprintf(names.text + used, sizeof names.text - used, "%s%.*s", count++ ? ", " : "",
             (int)open[-1].length, open[-1].text);
    if (!name || ca_token_spells(open - 1, name)) found = open;
  }
  if (count == 0)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "the source defines no `kernel void %s(...)`, outside macros with parameters "
                   "and conditions that only a driver can decide",
                   name ? name : "name");
  if (!found || (!name && count > 1))
    return CA_FAIL(runtime, CA_BAD_INPUT, "name must be one of the source's kernels: %s",
                   names.text);
  if (found[-1].length >= CA_NAME_SIZE)
    return CA_FAIL(runtime, CA_BAD_INPUT, "a kernel's name has at most %d letters",
                   CA_NAME_SIZE - 1);
  snprintf(signature->name, CA_NAME_SIZE, "%.*s", (int)found[-1].length, found[-1].text);
  signature->count = 0;
  return read_parameters(runtime, all, found, signature);
}

// What an included file holds is unknown both here and to the program cache, which would go on
// serving the old code after a change to it.
static ca_status read_certain(ca_runtime *runtime, const ca_certain *certain, const char *name,
                              ca_signature *signature) {
  const ca_tokens *tokens = &certain->tokens;
  if (certain->includes_file)
    return CA_FAIL(runtime, CA_BAD_INPUT,
                   "the source can't #include a file: read it, and give its text as a ${hole}");
  span all = {tokens->at, tokens->at ? tokens->at + tokens->count : NULL};
  return find_kernel(runtime, all, name, signature);
}

ca_status ca_read_signature(ca_runtime *runtime, const ca_source *source, const char *name,
                            ca_signature *signature) {
  char *spliced = ca_splice(ca_text_string(&source->text), source->text.length);
  ca_certain certain = {0};
  ca_fault fault;
  ca_status status = spliced && ca_preprocess(spliced, source->text.length, &certain, &fault)
                         ? read_certain(runtime, &certain, name, signature)
                         : CA_NO_HOST_MEMORY(runtime);
  free(certain.tokens.at);
  free(spliced);
  return status;
}
