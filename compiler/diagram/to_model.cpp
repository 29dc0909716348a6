#include <fmt/core.h>

#include "diagram/diagram.h"
#include "source/directives.h"

namespace csimc::diagram {
namespace {

constexpr unsigned char kFirstLatin1Letter = 0xC0;

// In UTF-8. Letters stay readable, and all else that is not plain ASCII is escaped.
std::string title_literal(std::string_view latin1) {
  std::string literal;
  for (const char character : latin1) {
    const auto code = static_cast<unsigned char>(character);
    const std::string utf8 = in_utf8(code);
    if (code >= kFirstLatin1Letter) {
      literal += utf8;
    } else {
      // Two question marks could start a trigraph.
      if (character == '?' && literal.ends_with('?')) literal += '\\';
      const std::string escaped = string_literal(utf8);
      literal += escaped.substr(1, escaped.size() - 2);
    }
  }
  return '"' + literal + '"';
}

std::string title_of(const Block& block, std::size_t index) {
  return block.title.empty() ? fmt::format("{} {}", kind_name(block.kind), index + 1) : block.title;
}

// "till_8". The block's number keeps it apart from keywords, built-ins and the other blocks.
std::string variable_for(const Block& block, std::size_t index) {
  constexpr std::size_t kLongestStem = 24;
  constexpr std::string_view kPlainLetters =
      "aaaaaaaceeeeiiiidnooooo ouuuuytsaaaaaaaceeeeiiiidnooooo ouuuuyty";
  std::string stem;
  for (char letter : block.title.substr(0, kLongestStem)) {
    const auto code = static_cast<unsigned char>(letter);
    if (code >= kFirstLatin1Letter) letter = kPlainLetters[code - kFirstLatin1Letter];
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if ((letter >= 'a' && letter <= 'z') || (!stem.empty() && letter >= '0' && letter <= '9')) {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '_') {
      stem += '_';
    }
  }
  if (stem.empty() || stem.starts_with("csim")) stem = "block";
  return fmt::format("{}{}{}", stem, stem.back() == '_' ? "" : "_", index + 1);
}

}  // namespace

std::string to_model(const Diagram& diagram) {
  std::vector<std::string> variables;
  std::string blocks;
  std::string places;
  for (const Block& block : diagram.blocks) {
    const std::size_t index = variables.size();
    const std::string& variable = variables.emplace_back(variable_for(block, index));
    const bool takes_time = block.kind != Block::Kind::kTerminate;
    blocks += fmt::format("    Block {} = {}Block({}{});\n", variable, kind_name(block.kind),
                          title_literal(title_of(block, index)),
                          takes_time ? fmt::format(", {}, {}", block.duration, block.range) : "");
    places += fmt::format("    PlaceBlock({}, {}, {});\n", variable, block.x, block.y);
  }
  std::string connections;
  for (const auto& [billionths, source, target] : diagram.connections) {
    connections += fmt::format("    ConnectBlock({}, {}, {});\n", variables[source],
                               variables[target], billionths / 1e9);
  }
  return fmt::format(R"(// Translated from a Tiny Simulator diagram.
#include <csim/blocks.csim>

Parameter double End = 100;  // the time at which a run ends

int main() {{
{}
{}
{}
    Simulate(End);
    Report();
}}
)",
                     blocks, connections, places);
}

}  // namespace csimc::diagram
