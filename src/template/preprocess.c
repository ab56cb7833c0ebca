#include "template/preprocess.h"

#include "template/brackets.h"
#include "template/condition.h"
#include "template/template.h"

#include <stdlib.h>

enum { EXPANSION_PER_BYTE = 4, EXPANSION_ALLOWANCE = 1 << 16 };

typedef struct conditional {
  uint32_t offset;
  bool is_live;      // the current branch may be compiled
  bool is_settled;   // no later branch can be
  bool is_undecided; // then `choice` is in use
  bool saw_else;
  ca_choice choice;
} conditional;

typedef struct preprocessor {
  ca_lexer lexer;
  ca_macros macros;
  ca_expander expander;
  conditional open[CA_MAX_CONDITIONAL_DEPTH];
  size_t depth;
  bool has_unbalanced_macro; // then an unknown run may be unbalanced too
  bool has_foreign_macros;   // from a file that only the driver can read
  ca_certain *certain;
  ca_fault *fault;
} preprocessor;

static bool is_live(const preprocessor *self) {
  return !self->depth || self->open[self->depth - 1].is_live;
}

static bool check_token(preprocessor *self, const ca_token *token, bool is_code) {
  if (token->kind == CA_TOKEN_UNCLOSED_COMMENT)
    return ca_refuse(self->fault, token->offset, "unclosed comment");
  if (token->kind == CA_TOKEN_HOLE && is_live(self)) {
    int length = (int)ca_name_length(token->text + 2, 64);
    return ca_refuse(self->fault, token->offset, "unfilled hole ${%.*s}", length, token->text + 2);
  }
  const ca_certain *certain = self->certain;
  bool may_be_dropped = certain->open_choices || certain->call_depth || certain->is_cut_short;
  if (token->kind == CA_TOKEN_UNCLOSED_QUOTE && is_code && !may_be_dropped)
    return ca_refuse(self->fault, token->offset, "unclosed %s",
                     token->text[0] == '"' ? "string" : "character literal");
  return true;
}

static bool skip_line(preprocessor *self) {
  for (;;) {
    ca_token token = ca_lex(&self->lexer);
    if (!check_token(self, &token, false)) return false;
    if (ca_token_ends_line(&token)) return true;
  }
}

static bool read_code_line(preprocessor *self) {
  for (;;) {
    ca_token token = self->certain->call_depth ? ca_expander_read(&self->expander)
                                               : ca_expander_expand(&self->expander);
    if (!check_token(self, &token, true)) return false;
    if (ca_token_ends_line(&token)) return true;
    if (self->has_unbalanced_macro && (token.kind == CA_TOKEN_UNKNOWN || self->certain->call_depth))
      ca_certain_cut_short(self->certain);
    ca_certain_add(self->certain, token);
  }
}

static ca_truth decide(preprocessor *self, const ca_token *directive, ca_lexer line) {
  if (ca_token_spells(directive, "else")) return CA_TRUE;
  if (self->has_foreign_macros) return CA_UNDECIDED;
  if (ca_token_spells(directive, "if") || ca_token_spells(directive, "elif"))
    return ca_decide(&self->macros, line, &self->certain->tokens);
  ca_token name = ca_lex(&line);
  ca_truth is_defined = ca_is_defined(&self->macros, &name);
  if (is_defined == CA_UNDECIDED || ca_token_spells(directive, "ifdef")) return is_defined;
  return is_defined == CA_TRUE ? CA_FALSE : CA_TRUE;
}

static void begin_branch(preprocessor *self, const ca_token *directive, ca_lexer line) {
  conditional *top = &self->open[self->depth - 1];
  ca_truth truth = top->is_settled ? CA_FALSE : decide(self, directive, line);
  top->is_live = truth != CA_FALSE;
  top->is_settled |= truth == CA_TRUE;
  if (truth != CA_UNDECIDED || top->is_undecided) return;
  top->is_undecided = true;
  top->choice = ca_certain_begin_choice(self->certain);
}

static bool read_if(preprocessor *self, const ca_token *directive, ca_lexer line) {
  if (self->depth == CA_MAX_CONDITIONAL_DEPTH)
    return ca_refuse(self->fault, directive->offset, "#if is nested more than %d deep",
                     CA_MAX_CONDITIONAL_DEPTH);
  conditional opened = {.offset = directive->offset, .is_settled = !is_live(self)};
  self->open[self->depth++] = opened;
  begin_branch(self, directive, line);
  return true;
}

static bool end_branch(preprocessor *self, const ca_token *directive) {
  if (!self->depth)
    return ca_refuse(self->fault, directive->offset, "#%.*s without #if", (int)directive->length,
                     directive->text);
  conditional *top = &self->open[self->depth - 1];
  if (top->is_undecided && top->is_live) ca_certain_end_branch(self->certain, &top->choice);
  return true;
}

static bool read_else(preprocessor *self, const ca_token *directive, ca_lexer line) {
  if (!end_branch(self, directive)) return false;
  conditional *top = &self->open[self->depth - 1];
  if (top->saw_else)
    return ca_refuse(self->fault, directive->offset, "#%.4s after #else", directive->text);
  top->saw_else = ca_token_spells(directive, "else");
  begin_branch(self, directive, line);
  return true;
}

static bool read_endif(preprocessor *self, const ca_token *directive) {
  if (!end_branch(self, directive)) return false;
  conditional *top = &self->open[--self->depth];
  if (!top->is_undecided) return true;
  if (!top->is_settled) ca_certain_end_branch(self->certain, &top->choice); // the empty branch
  ca_certain_end_choice(self->certain, &top->choice);
  return true;
}

static void read_body(preprocessor *self, ca_macro *macro, ca_lexer line) {
  ca_tokens *scratch = &self->certain->tokens;
  size_t start = scratch->count;
  macro->body = line.cursor;
  macro->state = *line.cursor == '(' ? CA_MACRO_COMPLEX : CA_MACRO_PLAIN;
  for (ca_token token; token = ca_lex(&line), !ca_token_ends_line(&token);) {
    if (token.kind == CA_TOKEN_PASTE) macro->state = CA_MACRO_COMPLEX;
    ca_tokens_push(scratch, token);
  }
  macro->body_length = (uint32_t)(line.cursor - macro->body);
  ca_keep_unmatched_brackets(scratch, start);
  self->has_unbalanced_macro |= scratch->count > start;
  scratch->count = start;
}

static bool read_definition(preprocessor *self, const ca_token *directive, ca_lexer line) {
  ca_token name = ca_lex(&line);
  if (name.kind != CA_TOKEN_NAME) return true;
  ca_macro *macro = ca_macros_add(&self->macros, &name);
  if (!macro) return ca_refuse(self->fault, name.offset, "out of memory");
  if (ca_token_spells(directive, "define")) read_body(self, macro, line);
  if (self->certain->open_choices) macro->state = CA_MACRO_UNCERTAIN;
  return true;
}

static bool brings_foreign_macros(const ca_token *directive, ca_lexer line) {
  if (ca_token_spells(directive, "include")) return true;
  ca_token argument = ca_lex(&line);
  return ca_token_spells(directive, "pragma") && ca_token_spells(&argument, "pop_macro");
}

static bool read_directive(preprocessor *self, const ca_token *hash, ca_lexer line) {
  ca_token name = ca_lex(&line);
  name.offset = hash->offset;
  if (*line.cursor == '$') return true; // to a compiler, the start of a hole continues the name
  if (ca_token_spells(&name, "if") || ca_token_spells(&name, "ifdef") ||
      ca_token_spells(&name, "ifndef"))
    return read_if(self, &name, line);
  if (ca_token_spells(&name, "elif") || ca_token_spells(&name, "else"))
    return read_else(self, &name, line);
  if (ca_token_spells(&name, "endif")) return read_endif(self, &name);
  if (!is_live(self)) return true;
  if (ca_token_spells(&name, "define") || ca_token_spells(&name, "undef"))
    return read_definition(self, &name, line);
  self->certain->includes_file |= ca_token_spells(&name, "include");
  self->has_foreign_macros |= brings_foreign_macros(&name, line);
  if (self->has_foreign_macros) ca_certain_cut_short(self->certain);
  return true;
}

static bool read_line(preprocessor *self) {
  ca_lexer line = self->lexer;
  ca_token first = ca_lex(&line);
  if (first.kind == '#') return read_directive(self, &first, line) && skip_line(self);
  self->lexer.cursor = first.text;
  return is_live(self) ? read_code_line(self) : skip_line(self);
}

static bool read_source(preprocessor *self) {
  // `_Pragma("...")` leaves no tokens, like a macro with an empty body.
  ca_macro *pragma = ca_macros_add(&self->macros, &(ca_token){.text = "_Pragma", .length = 7});
  if (!pragma) return ca_refuse(self->fault, 0, "out of memory");
  pragma->state = CA_MACRO_COMPLEX;
  while (*self->lexer.cursor)
    if (!read_line(self)) return false;
  if (self->certain->tokens.failed) return ca_refuse(self->fault, 0, "out of memory");
  if (!self->depth) return true;
  return ca_refuse(self->fault, self->open[self->depth - 1].offset, "unclosed #if: no #endif");
}

bool ca_preprocess(const char *spliced, size_t length, ca_certain *certain, ca_fault *fault) {
  preprocessor self = {.lexer = {spliced, spliced}, .certain = certain, .fault = fault};
  self.macros.budget = EXPANSION_PER_BYTE * length + EXPANSION_ALLOWANCE;
  self.expander = (ca_expander){.macros = &self.macros, .lexer = &self.lexer};
  bool ok = read_source(&self);
  free(self.macros.slots);
  return ok;
}
