// C-SIM's own declarations: where they may stand, and what they must look like.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "check/rules.h"
#include "source/limits.h"

namespace csimc {
namespace {

using enum Node::Kind;

class DeclarationChecker : Rule {
 public:
  using Rule::Rule;

  void check() {
    for (const Node& item : checked_.model.items) {
      check_member(item);
      for (const Node& child : item.children) check_nested(child);
    }
    for (const Process& process : checked_.model.processes) check_process(process);
    if (checked_.model.processes.size() > kMaxProcessTypes) {
      report(diag::kTooManyProcesses, checked_.model.processes[kMaxProcessTypes].name,
             fmt::format("the model has more than {} types of process", kMaxProcessTypes),
             "give one type parameters, and start it many times");
    }
    const auto main = names_.globals.find("main");
    if (main == names_.globals.end() || main->second->node->kind != kFunction) {
      diagnostics_.report(
          diag::kMissingMain, {checked_.model.file, 1, 1},
          checked_.model.items.empty() ? "the model is empty" : "the model has no main",
          "add 'int main() { Start(...); Simulate(...); }'");
    } else {
      check_main(main->second->token);
    }
  }

 private:
  void check_main(TokenId name) {
    const std::size_t count = tokens_.split_parameters(find_parameters(tokens_, name)).size();
    const Token& result = tokens_[name - 1];
    const bool is_other_type =
        result.is_type_keyword() && !result.is_any({"int", "void", "auto", "signed"});
    if ((count == 0 || count == 2) && !is_other_type) return;
    report(diag::kMissingMain, name, "main must return an int, and take no parameters or two",
           "write 'int main()' or 'int main(int argc, char** argv)'");
  }

  void check_nested(const Node& root) {
    walk(root, [&](const Node& node) {
      if (node.kind >= kParameter || node.kind == kRoutine) refuse(node);
      return true;
    });
  }

  void refuse(const Node& node) {
    const bool has_own_span =
        node.kind == kRate || node.kind == kJobData || node.kind == kQueueData;
    const TokenId keyword = has_own_span ? node.span.begin : node.span.begin - 1;
    report(diag::kMisplacedDeclaration, keyword,
           fmt::format("'{}' cannot stand here", tokens_[keyword].text),
           "move it to the top level");
  }

  void check_member(const Node& node) {
    if (node.kind == kParameter) check_parameter(node);
    if (node.kind != kRoutine) return;
    if (!tokens_[node.name].is_name() ||
        tokens_.find({node.span.begin, node.name}, "auto") != node.name) {
      report(diag::kSyntax, node.span.begin,
             "a routine needs a name, and a type that is written out",
             "write 'Routine Name(...)' or 'Routine double Name(...)'");
    } else if (tokens_[node.name - 1].is_any({"&", "&&"})) {
      report(diag::kSyntax, node.name - 1, "a routine cannot return a reference",
             "return a pointer or a copy");
    } else {
      check_parameters(find_parameters(tokens_, node.name));
    }
  }

  void check_parameters(Span parameters) {
    for (const Span item : tokens_.split_parameters(parameters)) {
      const std::vector<Declaration> parsed = parse_parameters(tokens_, item);
      if (tokens_.find(item, "initializer_list") != item.end) {
        report(diag::kShortLivedArgument, item.begin,
               "an initializer_list does not own its values, which end with the caller's step",
               "use std::vector");
      }
      if (!parsed.empty() && !parsed[0].is_deduced) continue;
      report(diag::kSyntax, item.begin, "a parameter needs a type that is written out, and a name");
    }
  }

  void check_parameter(const Node& node) {
    const auto is_simple = [](const Declarator& it) {
      return it.span.size() == 1 && it.form == Declarator::Form::kEquals;
    };
    if (!node.declaration || !std::ranges::all_of(node.declaration->declarators, is_simple)) {
      report(diag::kBadParameter, node.span.begin, "a Parameter needs a type, a name and a default",
             "write 'Parameter double Name = 1;'");
    } else if (parameter_type(tokens_, *node.declaration).empty()) {
      report(diag::kBadParameter, node.span.begin,
             fmt::format("a Parameter cannot have the type '{}'",
                         tokens_.text(node.declaration->specifiers)),
             "use double, int, long, bool or std::string");
    }
  }

  void check_process(const Process& process) {
    const std::string_view name = tokens_[process.name].text;
    check_parameters(process.parameters.span);
    for (const Node& member : process.members) {
      if (member.kind == kFunction && tokens_[member.name].is(name)) {
        report(diag::kMisplacedDeclaration, member.name,
               "a process has no constructor or destructor of its own",
               "use the fields' initialisers and the first phase, or a field whose type has a "
               "destructor");
      }
      if (member.kind == kParameter || member.kind == kJobData || member.kind == kQueueData) {
        refuse(member);
      } else {
        check_member(member);
      }
      for (const Node& child : member.children) check_nested(child);
    }
    // A classic program may keep the data of a process that it no longer runs.
    if (process.phases.empty() && !process.is_classic) {
      report(diag::kNoPhase, process.name, fmt::format("{} has no phase", name),
             "write 'Phase Name' before its first statement");
    }
    std::map<std::string, TokenId> labels;
    for (const Phase& phase : process.phases) {
      check_nested(phase.body);
      const auto [first, is_new] = labels.try_emplace(tokens_.text(phase.label), phase.label.begin);
      if (is_new) continue;
      report(diag::kDuplicatePhase, phase.label.begin,
             fmt::format("{} has a phase {} already, on line {}", name, first->first,
                         tokens_[first->second].where.line),
             "give it another label");
    }
  }
};

}  // namespace

std::string_view parameter_type(const Tokens& tokens, const Declaration& declaration) {
  const std::string type = tokens.text(declaration.specifiers);
  if (type == "TimeType") return "double";
  if (type == "string") return "std::string";
  for (const std::string_view known : {"double", "int", "long", "bool", "std::string"}) {
    if (type == known) return known;
  }
  return {};
}

void check_declarations(const Checked& checked, Diagnostics& diagnostics) {
  DeclarationChecker(checked, diagnostics).check();
}

}  // namespace csimc
