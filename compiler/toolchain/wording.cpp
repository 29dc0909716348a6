#include "toolchain/wording.h"

#include <regex>
#include <utility>

namespace csimc::toolchain {
namespace {

// Longer messages are cut: nobody reads them, and std::regex recurses on each character.
constexpr std::size_t kLongestMessage = 1000;

// Patterns and their replacements, applied in this order.
constexpr std::pair<const char*, const char*> kRewrites[] = {
    {R"( \{aka '[^']*'\}| \(aka '[^']*'\)| \[with .*\]| \[-[fW][^\]]*\]$)", ""},
    {R"(std::(__cxx11::)?basic_string<char(, std::char_traits<char>, std::allocator<char> ?)?>)",
     "std::string"},
    {R"(\b(csim::)?(lang::)|\bcsim::)", ""},
    {R"(\b(Ref|Handle)<(csim_)?(Job|Queue|Process|Resource)>)", "$3Type"},
    {R"(\bRef<csim_(?:process_)?(\w+)>)", "$1"},
    {R"(\b(struct )?csim_(?:process_|machine_|labels_|start_|frame_\d+_)?(\w+))", "$2"},
};

}  // namespace

std::string in_modellers_words(std::string text) {
  if (text.size() > kLongestMessage) text = text.substr(0, kLongestMessage) + "...";
  for (const auto& [pattern, replacement] : kRewrites) {
    text = std::regex_replace(text, std::regex(pattern), replacement);
  }
  return text;
}

}  // namespace csimc::toolchain
