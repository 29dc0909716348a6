// Finds the statements behind which a new moment, queue or resource may need its name: those whose
// value comes from a maker such as NewMoment, directly or through the model's own functions.

#include <algorithm>
#include <unordered_set>

#include "lower/lowered.h"

namespace csimc {
namespace {

using enum Node::Kind;

class NamePlanner {
 public:
  explicit NamePlanner(Lowered& lowered)
      : lowered_(lowered),
        model_(lowered.checked.model),
        tokens_(model_.tokens),
        names_(lowered.checked.names) {}

  void plan() {
    find_classes();
    find_making_functions();
    for (const Body& body : names_.bodies) {
      in_constructor_ = body.kind == Body::Kind::kFunction &&
                        classes_.contains(tokens_[body.definition->name].text);
      returned_.clear();
      walk_statements(*body.block, [&](const Node& node) {
        if (node.kind == kJump && node[0].span.size() == 1)
          returned_.insert(names_[node[0].span.begin].symbol);
      });
      returned_.erase(nullptr);
      plan_statements(*body.block);
    }
    const auto plan_members = [&](const Node& root, const Process* /*process*/) {
      walk(root, [&](const Node& node) {
        if (node.kind == kSimple && node.declaration) plan_declaration(node);
        // A class's members are named with the object that they belong to.
        return node.kind != kClass && node.kind != kFunction && node.kind != kRoutine &&
               node.kind != kLambda;
      });
    };
    returned_.clear();
    for_each_member(model_, plan_members);
    plan_starts();
  }

 private:
  // Those outside functions that have a member with a name, or a member of such a class.
  void find_classes() {
    const auto note = [&](const Node& node) {
      if (node.kind == kClass && tokens_[node.name].is_name() &&
          !tokens_[node.name - 1].is("union") && !tokens_[node.name + 1].is("::")) {
        for (const Node& member : node.children) {
          if (member.kind != kSimple || !member.declaration || !may_hold_names(*member.declaration))
            continue;
          for (const Declarator& it : member.declaration->declarators) {
            if (!it.is_function && !it.is_pointer && !it.is_reference)
              lowered_.named_members[&node].push_back(it.name);
          }
          classes_[tokens_[node.name].text] = &node;
        }
      }
      return node.kind != kFunction && node.kind != kRoutine && node.kind != kLambda;
    };
    for (const Node& item : model_.items) walk(item, note);
  }

  bool may_hold_names(const Declaration& declaration) const {
    if (declaration.is_static || declaration.is_typedef) return false;
    for (TokenId at = declaration.specifiers.begin; at < declaration.specifiers.end; ++at) {
      if (classes_.contains(tokens_[at].text) ||
          tokens_[at].is_any({"MomentType", "HistogramType", "StationType", "TimeSeriesType",
                              "QueueType", "ResourceType"}))
        return true;
    }
    return false;
  }

  // Whether making an object of the declared type, or a container of them, makes something to name.
  bool has_making_type(const Declaration& declaration) const {
    for (TokenId at = declaration.specifiers.begin; at < declaration.specifiers.end; ++at) {
      if (classes_.contains(tokens_[at].text) && making_.contains(tokens_[at].text)) return true;
    }
    return false;
  }

  // By name, which covers overloads, member functions and lambdas held in variables.
  void find_making_functions() {
    std::unordered_map<std::string_view, std::vector<std::string_view>> callers;
    std::vector<std::string_view> open;
    for (const Body& body : names_.bodies) {
      if (body.kind == Body::Kind::kPhase) continue;
      const Node& function = *body.definition;
      const std::string_view name =
          tokens_[body.kind == Body::Kind::kLambda ? function.span.begin - 2 : function.name].text;
      const Token& result = tokens_[function.name - 1];
      if (result.is_type_keyword() && !result.is("auto")) continue;
      for (TokenId at = function.span.begin; at < function.span.end; ++at) {
        if (names_[at].is(Builtin::Kind::kMaker)) open.push_back(name);
        if (tokens_[at].is_word() && tokens_[at + 1].is("("))
          callers[tokens_[at].text].push_back(name);
      }
    }
    for (const auto& [name, body] : classes_) {
      for (TokenId at = body->span.begin; at < body->span.end; ++at) {
        if (names_[at].is(Builtin::Kind::kMaker)) open.push_back(name);
        if (tokens_[at].is_name()) callers[tokens_[at].text].push_back(name);
      }
    }
    while (!open.empty()) {
      const std::string_view name = open.back();
      open.pop_back();
      if (making_.insert(name).second)
        open.insert(open.end(), callers[name].begin(), callers[name].end());
    }
  }

  bool makes(Span span) const {
    for (TokenId at = span.begin; at < span.end; ++at) {
      if (names_[at].is(Builtin::Kind::kMaker)) return true;
      if (tokens_[at].is_word() &&
          (tokens_[at + 1].is_any({"(", "<", "{", ">"}) || tokens_[at - 1].is("new")) &&
          making_.contains(tokens_[at].text))
        return true;
    }
    return false;
  }

  void plan_statements(const Node& node) {
    if (node.kind == kSimple)
      return node.declaration ? plan_declaration(node) : plan_expression(node);
    if (node.kind == kExpression) return;
    if (node.kind == kRangeFor && node[1].declaration && is_path(node[2].span)) {
      ranges_[node[1].declaration->declarators[0].name] = &node;
    }
    // An init-statement stands inside parentheses, where nothing can follow it.
    const bool has_init =
        node.kind == kIf || node.kind == kSwitch || node.kind == kFor || node.kind == kRangeFor;
    for (std::size_t i = has_init ? 1 : 0; i < node.children.size(); ++i) plan_statements(node[i]);
  }

  void plan_declaration(const Node& node) {
    if (tokens_[node.span.begin].is_any({"template", "extern"})) return;
    Naming naming{Naming::Form::kDeclarators};
    for (const Declarator& it : node.declaration->declarators) {
      const Symbol* symbol = names_[it.name].symbol;
      // What a helper returns is named by its caller.
      const bool is_new_object =
          has_making_type(*node.declaration) && !it.is_function && !it.is_pointer &&
          !it.is_reference &&
          (it.form != Declarator::Form::kEquals || tokens_[it.initialiser.begin].is("{"));
      if (symbol != nullptr && symbol->kind == Symbol::Kind::kVariable &&
          (is_new_object || makes(it.initialiser)) && !returned_.contains(symbol))
        naming.declarators.push_back(&it);
    }
    if (!naming.declarators.empty()) lowered_.namings[&node] = std::move(naming);
  }

  void plan_expression(const Node& node) {
    const Span span = node.span;
    const Symbol* root =
        names_[tokens_[span.begin].is("THIS") ? span.begin + 1 : span.begin].symbol;
    const bool holds_objects =
        root != nullptr && root->declaration != nullptr && has_making_type(*root->declaration);
    if (!makes(span) && !(holds_objects && tokens_[tokens_[span.end - 1].partner - 1].is_any(
                                               {"emplace_back", "resize"})))
      return;
    if (in_constructor_ &&
        (tokens_[span.begin].is("this") || names_[span.begin].is(Symbol::Home::kMember)))
      return;
    const TokenId equals = tokens_.find(span, "=");
    const TokenId call = tokens_[span.end - 1].partner - 1;
    Naming naming{Naming::Form::kAssignment, {span.begin, equals}};
    if (equals == span.end) {
      if (!tokens_[call].is_any({"push_back", "emplace_back", "resize"}) ||
          !tokens_[call - 1].is("."))
        return;
      naming = {tokens_[call].is("resize") ? Naming::Form::kResize : Naming::Form::kAppend,
                {span.begin, call - 1}};
    } else if (tokens_.split(span).size() > 1) {
      return;
    }

    if (!is_path(naming.target) || (returned_.contains(root) && root->home == Symbol::Home::kLocal))
      return;
    const auto range = root == nullptr ? ranges_.end() : ranges_.find(root->token);
    if (range != ranges_.end() && naming.target.size() == 1) {
      lowered_.namings[range->second] = {Naming::Form::kRange, (*range->second)[2].span};
    } else {
      lowered_.namings[&node] = naming;
    }
  }

  // A variable or field with any indexes and members behind it: THIS wards[i].beds
  bool is_path(Span span) const {
    TokenId at = tokens_[span.begin].is("THIS") ? span.begin + 1 : span.begin;
    if (!tokens_[at].is_name() && !tokens_[at].is("this")) return false;
    for (++at; at < span.end; at = tokens_.skip(at)) {
      const bool is_member =
          (tokens_[at].accesses_member() || tokens_[at].is("::")) && tokens_[at + 1].is_name();
      if (!is_member && (!tokens_[at].is("[") || tokens_[at + 1].is("{"))) return false;
      if (is_member) ++at;
    }
    return true;
  }

  void plan_starts() {
    for (TokenId at = 0; at < tokens_.size(); ++at) {
      if (!names_[at].is("Start") && !names_[at].is("StartAfter")) continue;
      if (!makes(tokens_.inside(at + 1))) continue;
      const Span type = tokens_.split(tokens_.inside(at + 1))[names_[at].builtin->least - 1];
      lowered_.with_new_arguments.push_back(names_[type.begin].symbol->process);
    }
  }

  Lowered& lowered_;
  const Model& model_;
  const Tokens& tokens_;
  const Names& names_;
  std::unordered_map<std::string_view, const Node*> classes_;
  std::unordered_set<std::string_view> making_;  // functions and classes
  bool in_constructor_ = false;
  std::unordered_set<const Symbol*> returned_;       // by the body at hand
  std::unordered_map<TokenId, const Node*> ranges_;  // range-fors, by their variables
};

}  // namespace

void plan_names(Lowered& lowered) { NamePlanner(lowered).plan(); }

}  // namespace csimc
