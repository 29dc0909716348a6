#include "toolchain/wording.h"

#include <regex>
#include <utility>

namespace csimc::toolchain {
namespace {

// Longer messages are cut: nobody reads them, and std::regex recurses on each character.
constexpr std::size_t kLongestMessage = 1000;

// Patterns and their replacements, applied in this order.
constexpr std::pair<const char*, const char*> kRewrites[] = {
    {R"('[^']*(csim_\d+_\w+_type|csim_Result|remove_cv_t<)[^']*' [{(]aka ('[^']*')[})])", "$2"},
    {R"( \{aka '[^']*'\}| \(aka '[^']*'\)| \[with .*\]| \[-[fW][^\]]*\]$)", ""},
    {R"(std::(__cxx11::)?basic_string<char(, std::char_traits<char>, std::allocator<char> ?)?>)",
     "std::string"},
    {R"(\b(csim::)?(lang::)|\bcsim::)", ""},
    {R"( in '.*' (\(operand type))", " $1"},
    {R"(^no matching function for call to '(Ref|Handle)(<\w+>)::\1\((.+?)&?\)')",
     "cannot convert '$3' to '$1$2'"},
    {R"(^'(using \w+ = )?(class )?((Ref|Handle)<\w+>)' has no member named ('\w+').*)",
     "'$3' has no member named $5; its fields are reached with ->"},
    {R"('csim_self')", "'THIS'"},
    {R"(\bRef<ModelProcess>)", "ProcessType"},
    {R"(\bHandle<MomentRecord>|\b(struct )?MomentRecord\b)", "MomentType"},
    {R"(\bProcessorField\b)", "ProcessorType"},
    {R"(\bHandle<Series>)", "TimeSeriesType"},
    {R"(\b(Ref|Handle)<(csim_)?(Job|Queue|Resource|Calendar|Station|Processor)>)", "$3Type"},
    {R"(\bRef<csim_process_(\w+)>)", "$1"},
    {R"(\b(struct )?csim_(Job|Queue)\b)", "$2Data"},
    {R"(^(jump to label 'csim_(state_|try_)?\d.*))",
     "a local above this line cannot be kept across a wait; give it a plainer declaration"},
    {R"(^(jump to (case )?label|cannot jump from (switch|this goto) statement to).*)",
     "a jump passes over the declaration of a local; put braces around the statements that use it"},
    {R"(\bcsim_(in_|frame_|routine_)?\d+_(\w+?)(_type)?\b)", "$2"},
    {R"(\b(struct )?csim_((process|machine|start|routine|frame)_)?(\w+))", "$4"},
    {R"('using (\w+) = class \1')", "'$1'"},
    // Arguments and functions that only the generated code has.
    {R"(\((Stream|Place)&(, )?)", "("},
    {R"(^no matching function for call to 'acquire.*)",
     "Acquire needs a resource, a resource and a number of units, or a list of resources"},
    {R"x(^static.assert.*(Interrupt needs[^"]*)"?)x", "$1"},
    {R"(^'auto' not allowed in alias.*)",
     "a local cannot be kept across a wait if its template arguments are deduced; write them out"},
    {"non-scalar type ", ""},
    // An initialiser may be returned from a lambda.
    {R"(returned value of type |function return type | in return$)", ""},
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
