// A table gives finite numbers or a csim::Error, and the same with Windows' line ends.

#include <algorithm>
#include <cmath>
#include <optional>

#include "csim/data.h"
#include "csim/error.h"
#include "harness.h"

namespace {

std::optional<std::vector<double>> column_of(std::string_view bytes) try {
  return csim::csv::read_column(save(bytes, "table.csv"), "rate");
} catch (const csim::Error&) {
  return std::nullopt;
}

}  // namespace

void fuzz(std::string_view bytes) {
  const std::optional<std::vector<double>> values = column_of(bytes);
  if (!values) return;
  expect(std::ranges::all_of(*values, [](double value) { return std::isfinite(value); }),
         "all values are finite");
  if (bytes.contains('\r')) return;
  std::string windows;
  for (const char letter : bytes) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  expect(column_of(windows) == values, "line ends make no difference");
}
