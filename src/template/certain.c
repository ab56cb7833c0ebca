#include "template/certain.h"

#include "template/brackets.h"

static const ca_token unknown = {.text = "", .kind = CA_TOKEN_UNKNOWN};

void ca_certain_cut_short(ca_certain *certain) {
  if (certain->is_cut_short) return;
  certain->is_cut_short = true;
  if (certain->call_depth) certain->tokens.count = certain->call_start;
  if (certain->open_choices) certain->tokens.count = certain->outermost_start;
  certain->call_depth = 0;
}

static void end_argument(ca_certain *certain) {
  ca_keep_unmatched_brackets(&certain->tokens, certain->argument_start);
  certain->argument_start = certain->tokens.count;
}

// Only parentheses need to balance in an argument, which the macro may drop or repeat.
static void end_call(ca_certain *certain) {
  bool is_balanced = certain->tokens.count == certain->call_start + 1;
  certain->tokens.count = certain->call_start;
  certain->call_depth = 0;
  if (!is_balanced) ca_certain_cut_short(certain);
}

static void add_to_call(ca_certain *certain, ca_token token) {
  if (certain->call_depth == 1 && (token.kind == ',' || token.kind == ')')) {
    end_argument(certain);
    if (token.kind == ')') end_call(certain);
    return;
  }
  certain->call_depth += token.kind == '(';
  certain->call_depth -= token.kind == ')';
  ca_tokens_push(&certain->tokens, token);
}

void ca_certain_add(ca_certain *certain, ca_token token) {
  ca_tokens *tokens = &certain->tokens;
  if (certain->is_cut_short || tokens->failed) return;
  if (certain->call_depth) {
    add_to_call(certain, token);
    return;
  }
  if (token.kind == '(' && tokens->count &&
      tokens->at[tokens->count - 1].kind == CA_TOKEN_UNKNOWN) {
    certain->call_depth = 1;
    certain->call_start = tokens->count;
    certain->argument_start = tokens->count + 1;
  }
  ca_tokens_push(tokens, token);
}

ca_choice ca_certain_begin_choice(ca_certain *certain) {
  if (certain->call_depth) ca_certain_cut_short(certain);
  if (certain->open_choices++ == 0) certain->outermost_start = certain->tokens.count;
  return (ca_choice){.start = certain->tokens.count, .first_end = certain->tokens.count};
}

static bool repeats_first_branch(const ca_tokens *tokens, const ca_choice *choice) {
  size_t count = choice->first_end - choice->start;
  if (tokens->count - choice->first_end != count) return false;
  for (size_t i = choice->start; i < choice->first_end; i++)
    if (tokens->at[i].kind != tokens->at[i + count].kind) return false;
  return true;
}

void ca_certain_end_branch(ca_certain *certain, ca_choice *choice) {
  if (certain->call_depth) ca_certain_cut_short(certain);
  if (certain->is_cut_short) return;
  ca_keep_unmatched_brackets(&certain->tokens, choice->first_end);
  if (!choice->has_first) {
    choice->has_first = true;
    choice->first_end = certain->tokens.count;
  } else if (repeats_first_branch(&certain->tokens, choice)) {
    certain->tokens.count = choice->first_end;
  } else {
    ca_certain_cut_short(certain);
  }
}

// Puts an unknown run before, between and after the brackets that every branch leaves.
void ca_certain_end_choice(ca_certain *certain, const ca_choice *choice) {
  certain->open_choices--;
  if (certain->is_cut_short) return;
  size_t count = choice->first_end - choice->start;
  for (size_t i = 0; i <= count; i++) ca_tokens_push(&certain->tokens, unknown);
  if (certain->tokens.failed) return;
  ca_token *brackets = certain->tokens.at + choice->start;
  for (size_t i = count; i-- > 0;) {
    brackets[2 * i + 1] = brackets[i];
    brackets[2 * i] = unknown;
  }
}
