#pragma once

#include <algorithm>
#include <cctype>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

// Header-only, so that the compiler can share it without linking the runtime.
namespace csim::text {

// The insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
// Letter case is free.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// The first of the `candidates` nearest to `name`, or "" if none is a plausible misspelling:
// one edit is allowed for every three letters, begun.
template <class Names>
std::string nearest_name(std::string_view name, const Names& candidates) {
  constexpr std::size_t kLongestName = 256;  // the distance takes quadratic time
  if (name.size() > kLongestName) return {};
  std::string nearest;
  std::size_t to_beat = (name.size() + 2) / 3 + 1;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() >= name.size() + to_beat) continue;
    const std::size_t distance = edit_distance(name, candidate);
    if (distance < to_beat) {
      to_beat = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

// "; did you mean 'Servers'?", to end a message with, or "".
template <class Names>
std::string did_you_mean(std::string_view name, const Names& candidates) {
  const std::string nearest = nearest_name(name, candidates);
  return nearest.empty() ? "" : "; did you mean '" + nearest + "'?";
}

}  // namespace csim::text
