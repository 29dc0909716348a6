#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostics/names.h"
#include "source/file.h"

namespace csimc {

// Collects what the stages have to say about a model.
class Diagnostics {
 public:
  static constexpr std::size_t kMaxShown = 50;

  // `where` may lack its file or its column. `fix` says what to write instead, where that is known.
  void report(const diag::Name& name, Location where, std::string message, std::string fix = {});
  bool has_errors() const { return errors_ > 0; }
  // Whether further errors would no longer be shown, so that looking for them is a waste.
  bool full() const { return errors_ > kMaxShown; }
  // Puts what has been reported so far in source order.
  void sort();
  // Everything reported, each with its line and a caret.
  std::string text() const;

 private:
  struct Entry {
    std::string name;
    diag::Severity severity;
    Location where;
    std::string message;
    std::string fix;
  };

  std::vector<Entry> entries_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

// "did you mean 'Busy'?", or nothing if no candidate is close to `name`.
std::string suggest(std::string_view name, const std::vector<std::string_view>& candidates);

}  // namespace csimc
