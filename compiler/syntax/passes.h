#pragma once

// The steps from text to tree, in the order in which parse() takes them.

#include <optional>
#include <set>
#include <string_view>

#include "CSimParser.h"
#include "diagnostics/diagnostics.h"
#include "source/source.h"
#include "syntax/tree.h"

namespace csimc {

using Grammar = grammar::CSimParser;

std::optional<Tokens> lex(const Source& source, Diagnostics& diagnostics);
// Reports and mends `phase Idle`, `Paramter int` and the like.
Tokens mend_keywords(const Tokens& tokens, const Source& source, Diagnostics& diagnostics);
// Respells the classic dialect's C: its pointer types, the union PT and the missing braces.
Tokens respell_classic(const Tokens& tokens, Diagnostics& diagnostics);
// Gives each bracket its partner.
bool match_brackets(Tokens& tokens, Diagnostics& diagnostics);
// Gives each word and brace the type that its place calls for, and supplies missing ends.
std::optional<Tokens> classify(const Tokens& tokens, Diagnostics& diagnostics);
Model build_tree(Tokens tokens, Grammar::ModelContext& parsed, Diagnostics& diagnostics);

// The words that would begin a declaration of C-SIM's, if the model had no type of that name.
std::set<std::string_view> find_own_types(const Tokens& tokens);
// A token that the source lacks, directly behind `previous`.
Token token_behind(const Token& previous, std::string_view text, std::size_t type);

}  // namespace csimc
