#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace csim {

// The named numbers of one run, in the order in which they were first set.
class Results {
 public:
  struct Entry {
    std::string name;
    double value;
  };

  // Overwrites the value of `name`, or adds it at the end.
  void set(std::string_view name, double value);
  // Null if there is no such result. Valid until the next set().
  const double* find(std::string_view name) const;
  // Fails with "unknown-result" if there is no such result.
  double at(std::string_view name) const;

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

 private:
  std::size_t slot_of(std::string_view name) const;

  std::vector<Entry> entries_;
  // A hash table of entry numbers from 1, at most half full; <unordered_map> is too heavy here.
  std::vector<std::uint32_t> slots_;
};

}  // namespace csim
