// What tells a WaitFor that its condition may have changed. lower/conditions.cpp decides it.

#include "emit/emitter.h"

namespace csimc {

void Emitter::condition_sites() {
  for (const Node* site : conditions_) {
    const auto watch = lowered_.watches.find(site);
    const bool is_polled = watch == lowered_.watches.end();
    line("static constinit csim::Condition csim_condition_{}{{csim::Condition::Kind::k{}{}}};",
         site->span.begin,
         is_polled                        ? "Polled"
         : watch->second.is_alike_for_all ? "AlikeForAll"
                                          : "Watched",
         !is_polled && watch->second.reads_only_variables
             ? ", csim::Condition::Reading::kOnlyVariables"
             : "");
  }
}

// Stands behind all globals. It runs ahead of every step, so it is kept to a few comparisons.
void Emitter::quiet_function() {
  if (!has_waiters_) return;
  const Inside inside(*this, {.at_top = false});
  line("[[gnu::always_inline]] inline bool csim_quiet() {{");
  for (const Node* site : conditions_) {
    const auto watch = lowered_.watches.find(site);
    if (watch == lowered_.watches.end() || watch->second.copies.empty()) continue;
    line("  if (csim_condition_{}.has_waiters()) {{", site->span.begin);
    for (const auto& [path, depth] : watch->second.copies) {
      line(
          "    static csim::lang::Copy<decltype({0}), {1}> csim_copy_{2}; "
          "if (csim_copy_{2}.differs_from({0})) csim_condition_{3}.touch();",
          tokens_.text(path), depth, path.begin, site->span.begin);
    }
    line("  }}");
  }
  line("  return csim::lang::reads().stale == 0;");
  line("}}");
}

// A member of each struct with fields. `p->x = 1` becomes `p->csim_write(conditions...)->x = 1`.
void Emitter::write_barrier_member() {
  if (lowered_.barriers.empty()) return;
  line(
      "  auto* csim_write(auto&... conditions) {{ csim::lang::note_write(*this, conditions...); "
      "return this; }}");
}

// Prints the name at `at` with a barrier before it, if it is written and a condition reads it.
bool Emitter::write_barrier(TokenId at) {
  const auto barrier = lowered_.barriers.find(at);
  if (barrier == lowered_.barriers.end()) return false;
  std::string conditions;
  for (const TokenId site : barrier->second) {
    conditions += fmt::format("{}csim_condition_{}", conditions.empty() ? "" : ", ", site);
  }
  const Token& name = tokens_[at];
  out_.replace(name, tokens_[at - 1].is_any({"THIS", "->"})
                         ? fmt::format("csim_write({})->{}", conditions, name.text)
                         : fmt::format("csim::lang::written(::{}, {})", name.text, conditions));
  return true;
}

}  // namespace csimc
