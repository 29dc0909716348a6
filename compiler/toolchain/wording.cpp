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
    {R"(\bRef<ModelProcess>)", "ProcessType"},
    {R"(\bHandle<MomentRecord>)", "MomentType"},
    {R"(\bHandle<Series>)", "TimeSeriesType"},
    {R"(\b(Ref|Handle)<(csim_)?(Job|Queue|Resource|Calendar|Station|Processor)>)", "$3Type"},
    {R"(\bRef<csim_process_(\w+)>)", "$1"},
    {R"(\bcsim_(Job|Queue)\b)", "$1Data"},
    {R"(\b(struct )?csim_((process|machine|start|routine|frame)_)?(\w+))", "$4"},
    {R"('using (\w+) = class \1')", "'$1'"},
    {R"(^'(Job|Queue)Type' has no member named '\w+')", "$&; its fields are reached with ->"},
    // Arguments and functions that only the generated code has.
    {R"(\((Stream|Place)&(, )?)", "("},
    {R"(^no matching function for call to 'acquire.*)",
     "Acquire needs a resource, a resource and a number of units, or a list of resources"},
    {"non-scalar type ", ""},
    {R"(^('\w+')(.*); did you mean \1\?)", "$1$2"},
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
