#include "csim/statistics.h"

#include <unordered_map>
#include <unordered_set>

namespace csim {

Statistic::Statistic(Statistics& owner, const char* kind)
    : owner_(&owner), previous_(owner.last_), kind_(kind) {
  (previous_ != nullptr ? previous_->next_ : owner.first_) = this;
  owner.last_ = this;
}

Statistic::~Statistic() {
  if (owner_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : owner_->first_) = next_;
  (next_ != nullptr ? next_->previous_ : owner_->last_) = previous_;
}

void Statistic::name_once(OptionalName name) {
  if (name.is_given && !std::exchange(is_named_, true)) name_ = name.text;
}

void Statistic::show_level(Level& level) {
  shown_level_ = &level;
  if (owner_->histories_left_ == 0) return;
  --owner_->histories_left_;
  level.keep_history(owner_->history_spans_);
}

// Statistics that others own may outlive the list.
Statistics::~Statistics() {
  for (Statistic* each = first_; each != nullptr; each = each->next_) each->owner_ = nullptr;
}

std::vector<Statistics::Listed> Statistics::listed() const {
  std::unordered_set<std::string_view> chosen;
  for (const Statistic* each = first_; each != nullptr; each = each->next_) {
    chosen.insert(each->name_);
  }
  std::vector<Listed> list;
  std::unordered_map<std::string_view, int> uses;
  for (const Statistic* each = first_; each != nullptr; each = each->next_) {
    if (each->is_named_ && each->name_.empty()) continue;
    const std::string_view stem = each->is_named_ ? std::string_view(each->name_) : each->kind_;
    int& number = uses[stem];
    std::string name(stem);
    if (each->is_named_ && number == 0) {
      number = 1;
    } else {
      do {
        name = std::string(stem) + '#' + std::to_string(++number);
      } while (chosen.contains(name));
    }
    list.push_back({std::move(name), each});
  }
  return list;
}

Results Statistics::results() const {
  Results all = kept_;
  for (const auto& [name, statistic] : listed()) {
    Results readings;
    statistic->report(readings, now());
    for (const Results::Entry& reading : readings) {
      const std::string full_name = name + '.' + reading.name;
      if (kept_.find(full_name) == nullptr) all.set(full_name, reading.value);
    }
  }
  return all;
}

void Statistics::clear() {
  for (Statistic* each = first_; each != nullptr; each = each->next_) each->clear(now());
}

}  // namespace csim
