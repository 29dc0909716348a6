// What the classic dialect spells differently is respelt here, token by token, so that the rest of
// the compiler knows one language. Brackets have no partners yet.

#include <fmt/core.h>

#include <map>
#include <set>

#include "syntax/passes.h"

namespace csimc {
namespace {

class Respeller {
 public:
  Respeller(const Tokens& tokens, Diagnostics& diagnostics)
      : in_(tokens), diagnostics_(diagnostics), own_types_(find_own_types(tokens)) {
    for (TokenId at = 0; at < in_.size(); ++at) {
      if (in_[at].text.ends_with("Typ")) words_.insert(in_[at].text);
      if (in_[at].is_any({"ProcessData", "PROCESS"}) && in_[at + 1].is("(")) {
        types_.insert(fmt::format("{}Typ", in_[at + 2].text));
      }
    }
    if (!types_.empty()) types_.insert("ProcType");
  }

  Tokens respell() && {
    while (at_ < in_.size()) {
      if (!open_data() && !drop_hoisted_enum() && (types_.empty() || !respell_c()))
        out_.add(in_[at_++]);
    }
    return std::move(out_);
  }

 private:
  bool ahead(std::initializer_list<std::string_view> spellings) const {
    TokenId at = at_;
    for (const std::string_view spelling : spellings) {
      if (!in_[at++].is(spelling)) return false;
    }
    return true;
  }

  // Puts one word in the place of `count` tokens.
  void replace(TokenId count, std::string_view text, std::size_t type) {
    Token token = in_[at_];
    token.text = text;
    token.type = static_cast<std::uint16_t>(type);
    out_.add(token);
    at_ += count;
  }

  bool open_data() {
    const Token& word = in_[at_];
    const bool is_retired = word.is("Process") && in_[at_ + 1].is("(") && in_[at_ + 3].is(")");
    if (!is_retired && !begins_data(at_)) return false;
    const Token& previous = in_[at_ - 1];
    if (previous.on_line_of(word) && !previous.is_any({";", "}"})) return false;
    const bool has_name = word.text.starts_with("Process");
    const TokenId body = at_ + (has_name ? 4 : 1);
    if (!in_[body].is_word() && !in_[body].is("}")) return false;
    if (has_name ? !in_[at_ + 1].is("(") : own_types_.contains(word.text)) return false;
    hoist_enums(body);
    if (is_retired) {
      diagnostics_.report(diag::kRetiredName, word.where,
                          "'Process(Name)' is not how a process begins",
                          "write 'Process Name', or 'ProcessData(Name)' in the classic dialect");

      replace(1, "ProcessData", Grammar::Identifier);
    }
    while (at_ < body) out_.add(in_[at_++]);
    out_.add(token_behind(in_[body - 1], "{", Grammar::OpenList));
    return true;
  }

  // In C, an enum that is defined among the fields belongs to the whole file.
  void hoist_enums(TokenId body) {
    int depth = 0;
    for (TokenId at = body; at < in_.size() && depth >= 0 && !begins_data(at); ++at) {
      depth += static_cast<int>(in_[at].is("{")) - static_cast<int>(in_[at].is("}"));
      const TokenId open = in_[at + 1].is_name() ? at + 2 : at + 1;
      if (!in_[at].is("enum") || !in_[open].is("{")) continue;
      const TokenId first = at;
      for (; at < in_.size() && !in_[at].is("}"); ++at) out_.add(in_[at]);
      if (at == in_.size()) return;
      out_.add(in_[at]);
      out_.add(token_behind(in_[at], ";", Grammar::Semicolon));
      hoisted_[first] = at + 1;
    }
  }

  bool begins_data(TokenId at) const {
    return in_[at].is_any({"JobData", "QueueData", "ProcessData"});
  }

  // Leaves only the type of a field where such an enum stood.
  bool drop_hoisted_enum() {
    const auto found = hoisted_.find(at_);
    if (found == hoisted_.end()) return false;
    const Token& name = in_[at_ + 1];
    if (!in_[found->second].is(";"))
      replace(0, name.is_name() ? name.text : "int", Grammar::Identifier);
    at_ = found->second;
    return true;
  }

  bool respell_c() {
    if (ahead({"PROCESS", "("})) process_ = in_[at_ + 2].text;
    if (ahead({"EndSimulation"})) process_ = {};
    if (ahead({"union", "ProcTag", "{"})) {
      while (at_ < in_.size() && !in_[at_].is("}")) ++at_;
      while (at_ < in_.size() && !in_[at_].is(";")) ++at_;
      if (at_ < in_.size()) ++at_;
    } else if (ahead({"typedef", "int", "bool", ";"})) {
      at_ += 4;
    } else if (ahead({"register"}) || (ahead({"struct"}) && types_.contains(in_[at_ + 1].text))) {
      ++at_;
    } else if (types_.contains(in_[at_].text)) {
      reference_type();
    } else if (ahead({"PT", "."})) {
      running_process();
    } else {
      return false;
    }
    return true;
  }

  // struct ServerTyp *a, *b; has references where it had pointers.
  void reference_type() {
    replace(1, in_[at_].is("ProcType") ? "ProcessType" : in_[at_].text, Grammar::Identifier);
    while (ahead({"*"})) {
      ++at_;
      if (!in_[at_].is_name()) return;
      Token name = in_[at_++];
      name.space_before = true;
      out_.add(name);
      if (!copy_to_next_declarator()) return;
    }
  }

  bool copy_to_next_declarator() {
    int depth = 0;
    TokenId end = at_;
    for (; end < in_.size() && (depth > 0 || !in_[end].is_any({",", ";", ")", "{"})); ++end) {
      if (in_[end].is_any({"(", "["})) ++depth;
      if (in_[end].is_any({")", "]"})) --depth;
    }
    if (!in_[end].is(",") || !in_[end + 1].is("*")) return false;
    while (at_ <= end) out_.add(in_[at_++]);
    return true;
  }

  void running_process() {
    const Token& pointer = in_[at_ + 2];
    const std::string type =
        fmt::format("{}Typ", pointer.text.substr(0, pointer.text.rfind("Ptr")));
    if (const auto spelt = words_.find(type); process_.empty() && spelt != words_.end()) {
      // In a function that a phase calls: ServerTyp(Self).
      replace(0, *spelt, Grammar::Identifier);
      out_.add(token_behind(in_[at_], "(", Grammar::OpenParen));
      replace(3, "Self", Grammar::Identifier);
      return out_.add(token_behind(pointer, ")", Grammar::CloseParen));
    }
    if (!pointer.is_any({"ProcPtr", "ProcessPtr", fmt::format("{}Ptr", process_)})) {
      diagnostics_.report(
          diag::kMisplacedThis, in_[at_].where,
          fmt::format("PT.{} is not the process in whose text it stands", pointer.text),
          "use a reference to that process, such as the one given to AllocInitProcess");
    }
    if (in_[at_ + 3].is("->") && !process_.empty()) {
      replace(4, "THIS", Grammar::This);
    } else {
      replace(3, "Self", Grammar::Identifier);
    }
  }

  const Tokens& in_;
  Diagnostics& diagnostics_;
  std::set<std::string_view> own_types_;
  Tokens out_;
  TokenId at_ = 0;
  std::set<std::string, std::less<>> types_;  // empty unless the model is classic
  std::set<std::string_view> words_;          // such as ServerTyp, in text that outlives this pass
  std::string_view process_;
  std::map<TokenId, TokenId> hoisted_;  // from an enum's first token to the one behind it
};

}  // namespace

Tokens respell_classic(const Tokens& tokens, Diagnostics& diagnostics) {
  return Respeller(tokens, diagnostics).respell();
}

}  // namespace csimc
