#include "csim/results.h"

#include "csim/error.h"
#include "text/nearest_name.h"

namespace csim {

std::size_t Results::slot_of(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>{}(name)&mask;
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].name != name) slot = (slot + 1) & mask;
  return slot;
}

void Results::set(std::string_view name, double value) {
  if (2 * entries_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 2 * slots_.size()), 0);
    std::uint32_t number = 0;
    for (const Entry& entry : entries_) slots_[slot_of(entry.name)] = ++number;
  }
  std::uint32_t& number = slots_[slot_of(name)];
  if (number == 0) {
    entries_.push_back({std::string(name), value});
    number = static_cast<std::uint32_t>(entries_.size());
  } else {
    entries_[number - 1].value = value;
  }
}

const double* Results::find(std::string_view name) const {
  const std::uint32_t number = slots_.empty() ? 0 : slots_[slot_of(name)];
  return number == 0 ? nullptr : &entries_[number - 1].value;
}

double Results::at(std::string_view name) const {
  if (const double* value = find(name)) return *value;
  std::vector<std::string_view> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_) names.emplace_back(entry.name);
  fail("unknown-result",
       "there is no result '" + std::string(name) + "'" + text::did_you_mean(name, names));
}

}  // namespace csim
