#include <fmt/core.h>

#include <algorithm>

#include "CSimLexer.h"
#include "source/directives.h"

#include "syntax/passes.h"

namespace csimc {
namespace {

// The preprocessor keeps a token's line, but not its column. This finds it in the source again.
class Locator {
 public:
  explicit Locator(const Source& source) : source_(source) {}

  // Offsets must not decrease from call to call.
  Location locate(std::size_t offset, std::string_view spelling) {
    while (next_line_ < source_.lines.size() && source_.lines[next_line_].offset <= offset) {
      enter(source_.lines[next_line_++], offset);
    }
    skip_blanks();
    std::size_t column = cursor_;
    const std::size_t found = find(spelling);
    if (found != std::string_view::npos) {
      column = found;
      cursor_ = found + spelling.size();
    }
    return {line_->file, line_->number, static_cast<int>(column) + 1};
  }

 private:
  // How far behind a macro's name the next token of the source is looked for.
  static constexpr std::size_t kReach = 200;

  void enter(const Source::Line& line, std::size_t offset) {
    if (line_ == nullptr || line_->file != line.file || line_->number != line.number) {
      text_ = line.file->line(line.number);
      // The preprocessor does keep the indentation, which steps over the end of a comment.
      cursor_ = std::min(offset - line.offset, text_.size());
    }
    line_ = &line;
  }

  void skip_blanks() {
    for (;;) {
      cursor_ = std::min(text_.find_first_not_of(" \t", cursor_), text_.size());
      if (!text_.substr(cursor_).starts_with("/*")) return;
      cursor_ = std::min(text_.find("*/", cursor_ + 2), text_.size() - 2) + 2;
    }
  }

  // A token that is not next in the source comes from a macro, or follows one.
  std::size_t find(std::string_view spelling) const {
    const std::string_view near = text_.substr(0, cursor_ + spelling.size() + kReach);
    if (!is_word_character(spelling[0])) {
      const std::size_t behind_macro = cursor_ + leading_word(near.substr(cursor_)).size();
      const std::size_t at = std::min(near.find_first_not_of(' ', behind_macro), near.size());
      return near.substr(at).starts_with(spelling) ? at : std::string_view::npos;
    }
    for (std::size_t at = cursor_; (at = near.find(spelling, at)) != std::string_view::npos; ++at) {
      const std::size_t end = at + spelling.size();
      if ((at == cursor_ || !is_word_character(near[at - 1])) &&
          (end == near.size() || !is_word_character(near[end]))) {
        return at;
      }
    }
    return std::string_view::npos;
  }

  const Source& source_;
  const Source::Line* line_ = nullptr;
  std::size_t next_line_ = 0;
  std::string_view text_;
  std::size_t cursor_ = 0;
};

Token::Kind kind_of(std::size_t type, std::string_view text) {
  switch (type) {
    case Grammar::Number:
      return Token::Kind::kNumber;
    case Grammar::Literal:
    case Grammar::RawString:
      return Token::Kind::kLiteral;
    case Grammar::Directive:
      return Token::Kind::kDirective;
    default:
      return type == Grammar::Identifier || is_word_character(text[0]) ? Token::Kind::kWord
                                                                       : Token::Kind::kPunctuation;
  }
}

}  // namespace

std::optional<Tokens> lex(const Source& source, Diagnostics& diagnostics) {
  // ANTLR decodes UTF-8. Given ASCII, its offsets are byte offsets, and any encoding passes.
  std::string ascii = source.text;
  std::ranges::replace_if(ascii, [](char c) { return static_cast<unsigned char>(c) > 0x7F; }, '$');
  antlr4::ANTLRInputStream input(ascii);
  grammar::CSimLexer lexer(&input);
  Locator locator(source);
  Tokens tokens;
  std::size_t previous_end = 0;
  for (auto next = lexer.nextToken(); next->getType() != antlr4::Token::EOF;
       next = lexer.nextToken()) {
    const std::size_t begin = next->getStartIndex();
    const std::size_t type = next->getType();
    if (type == Grammar::RawString) input.seek(raw_string_end(ascii, ascii.find('"', begin)));
    const std::string_view text =
        std::string_view(source.text).substr(begin, input.index() - begin);
    const Location where = locator.locate(begin, text);
    if (type == Grammar::Stray) {
      diagnostics.report(
          diag::kStrayCharacter, where,
          text == "\"" || text == "'"
              ? "this quote is not closed on its line"
              : fmt::format("stray character {} in the model", string_literal(text)));
      return std::nullopt;
    }
    tokens.add({text, where, kind_of(type, text), begin != previous_end,
                static_cast<std::uint16_t>(type)});
    previous_end = input.index();
  }
  return tokens;
}

std::set<std::string_view> find_own_types(const Tokens& tokens) {
  std::set<std::string_view> words;
  for (TokenId at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_any({"Parameter", "Routine", "Continuous", "Rate", "JobData", "QueueData"}))
      continue;
    const Token& previous = tokens[at - 1];
    const bool may_end_typedef = tokens[at + 1].is(";") && !previous.is(";");
    if (may_end_typedef ||
        previous.is_any({"struct", "class", "union", "enum", "using", "typename", "Process"}))
      words.insert(tokens[at].text);
  }
  return words;
}

Token token_behind(const Token& previous, std::string_view text, std::size_t type) {
  Location where = previous.where;
  where.column += static_cast<int>(previous.text.size());
  return {text, where, kind_of(type, text), false, static_cast<std::uint16_t>(type)};
}

}  // namespace csimc
