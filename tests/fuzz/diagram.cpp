// A .tsim file is refused at a place within it, or becomes a model in which titles stay text.

#include "diagram/diagram.h"

#include <algorithm>

#include "harness.h"

namespace {

using namespace csimc::diagram;

long count_outside_literals(std::string_view code, char wanted) {
  long count = 0;
  bool in_literal = false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (in_literal && code[i] == '\\') {
      ++i;
    } else if (code[i] == '"') {
      in_literal = !in_literal;
    } else if (code[i] == wanted && !in_literal) {
      ++count;
    }
  }
  return count;
}

}  // namespace

void fuzz(std::string_view bytes) {
  const std::variant<Diagram, Fault> result = read(bytes);
  if (const auto* fault = std::get_if<Fault>(&result)) {
    expect(fault->offset <= bytes.size(), "a fault lies within the file");
    return;
  }
  const auto& diagram = std::get<Diagram>(result);
  const std::string model = to_model(diagram);
  // Each block is made and placed; End, Simulate and Report are the other three.
  const long statements = 2 * std::ssize(diagram.blocks) + std::ssize(diagram.connections) + 3;
  expect(count_outside_literals(model, ';') == statements, "titles add no statement");
  expect(count_outside_literals(model, '\n') == std::ranges::count(model, '\n'),
         "no literal spans lines");
}
