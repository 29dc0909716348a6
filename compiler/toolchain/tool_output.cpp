// Both compilers print an error amid a trail of other places: the includes, instantiations and
// inlined calls that led to it. g++ puts the trail before the error and clang behind it, each
// innermost first. An error in a file that the modeller did not write moves to the first place of
// its trail that the modeller did write, and the trail itself is dropped.
#include "toolchain/tool_output.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "toolchain/wording.h"

namespace csimc::toolchain {
namespace {

using Severity = Message::Severity;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Takes ":12" off the front, if a colon or a comma follows or the text ends there.
bool take_number(std::string_view& text, int& number) {
  if (!text.starts_with(':')) return false;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + 1, last, number);
  if (error != std::errc() || (end != last && *end != ':' && *end != ',')) return false;
  text = {end, last};
  return true;
}

// Splits "file:12:3: text" or "file:12: text". The file's name may hold colons itself.
std::optional<Message> read_place(std::string_view line) {
  for (std::size_t colon = 0; (colon = line.find(':', colon + 1)) != std::string_view::npos;) {
    Message message;
    std::string_view rest = line.substr(colon);
    if (!take_number(rest, message.line)) continue;
    if (!take_number(rest, message.column)) message.column = 0;
    message.file = line.substr(0, colon);
    message.text = rest.substr(std::min(rest.find_first_not_of(":, "), rest.size()));
    return message;
  }
  return std::nullopt;
}

bool is_modellers(const std::string& file, const ForeignFolders& foreign) {
  const auto holds_file = [&](const std::string& folder) { return file.starts_with(folder + "/"); };
  return !file.empty() && !file.starts_with('<') && !file.contains("/include/c++/") &&
         !file.contains("/include/csim/") && !file.ends_with(".csim.cpp") &&
         !holds_file("/usr/include") && !holds_file("/usr/lib") &&
         std::ranges::none_of(foreign, holds_file);
}

void move_to(Message& message, const Message& place) {
  message.file = place.file;
  message.line = place.line;
  message.column = place.column;
}

// Leaves the place of a trail line such as "In file included from a.csim:3:".
std::string_view without_trail_words(std::string_view line) {
  if (take_prefix(line, "In file included from ")) return line;
  if (take_prefix(line, "                 from ")) return line;
  if (line.starts_with("    inlined from '") && line.contains("' at ")) {
    return line.substr(line.rfind("' at ") + 5);
  }
  return line;
}

struct Report {
  Message message;
  std::vector<Message> trail;
};

std::vector<Report> read_reports(std::string_view output) {
  std::vector<Report> reports;
  std::vector<Message> calls;
  while (!output.empty()) {
    const std::string_view line = take_line(output);
    std::optional<Message> message = read_place(without_trail_words(line));
    if (!message) continue;
    std::string_view text = message->text;
    const bool is_error = take_prefix(text, "error: ") || take_prefix(text, "fatal error: ");
    if (is_error || take_prefix(text, "warning: ")) {
      message->severity = is_error ? Severity::kError : Severity::kWarning;
      message->name = is_error ? "cxx-error" : "cxx-warning";
      message->text = std::string(text);
      reports.push_back({*message, std::exchange(calls, {})});
    } else if (take_prefix(text, "note: ")) {
      calls.clear();
      message->text = std::string(text);
      if (!reports.empty()) reports.back().trail.push_back(*message);
    } else if (without_trail_words(line) == line || line.starts_with("    inlined")) {
      calls.push_back(*message);
    }
  }
  return reports;
}

void add_once(std::vector<Message>& messages, Message message) {
  const bool repeats = std::ranges::any_of(messages, [&](const Message& earlier) {
    return earlier.file == message.file && earlier.line == message.line &&
           (earlier.text == message.text ||
            (earlier.column == message.column && earlier.severity == message.severity &&
             message.column != 0));
  });
  if (!repeats) messages.push_back(std::move(message));
}

// One statement becomes several, so further errors on a line mostly follow from the first. But g++
// says "expected ..." about the arguments of a call before it says that the function is unknown.
void add_first_of_line(std::vector<Message>& messages, Message error) {
  const auto first = std::ranges::find_if(messages, [&](const Message& it) {
    return it.severity == Severity::kError && it.file == error.file && it.line == error.line;
  });
  if (first == messages.end()) {
    messages.push_back(std::move(error));
  } else if (first->text.starts_with("expected") && error.column < first->column) {
    *first = std::move(error);
  }
}

// Whether it is about a generated name that an earlier error has left undeclared or invalid.
bool misses_generated_name(std::string_view text) {
  return (text.starts_with("'csim_") && text.contains("not declared")) ||
         text.contains("member named 'csim_") || text.contains("identifier 'csim_") ||
         text.contains("Ref<csim_machine_") ||
         (text.contains("'csim_machine_") && !text.contains("::csim_"));
}

// Generated code has an order of its own. Files stay in the order in which they first come up.
void sort_by_line(std::vector<Message>& messages) {
  std::vector<std::string> files(messages.size());
  std::ranges::transform(messages, files.begin(), &Message::file);
  std::ranges::stable_sort(messages, {}, [&](const Message& message) {
    return std::pair(std::ranges::find(files, message.file), message.line);
  });
}

// For output with no error that we can read: the tool's own first words are the best we have.
Message unexplained(std::string name, const std::string& tool, std::string_view output) {
  constexpr int kLines = 3;
  std::string text = tool + " failed";
  for (int count = 0; count < kLines && !output.empty();) {
    const std::string_view line = take_line(output);
    if (line.contains("ld returned") || line.contains("linker command failed")) continue;
    text += (count++ == 0 ? ": " : "; ") + std::string(line);
  }
  return {.name = std::move(name), .text = in_modellers_words(text)};
}

}  // namespace

std::vector<Message> read_compiler_output(std::string_view output, bool failed,
                                          const ForeignFolders& foreign) {
  const auto written = [&](const Message& place) { return is_modellers(place.file, foreign); };
  std::vector<Message> messages;
  bool has_error = false;
  for (auto& [message, trail] : read_reports(output)) {
    const bool is_error = message.severity == Severity::kError;
    if (has_error && misses_generated_name(message.text)) continue;
    message.text = in_modellers_words(message.text);
    if (!written(message)) {
      if (!is_error) continue;
      const auto place = std::ranges::find_if(trail, written);
      if (place == trail.end() && has_error) continue;  // clang does not repeat a trail
      if (place != trail.end()) {
        move_to(message, *place);
        if (!message.text.starts_with("Interrupt needs"))
          message.text = "in library code that is used here: " + message.text;
      }
    }
    has_error |= is_error;
    is_error ? add_first_of_line(messages, std::move(message))
             : add_once(messages, std::move(message));
  }
  sort_by_line(messages);
  if (failed && !has_error) {
    messages.push_back(unexplained("cxx-error", "the C++ compiler", output));
  }
  return messages;
}

std::vector<Message> read_linker_output(std::string_view output, const ForeignFolders& foreign) {
  constexpr std::string_view kUndefined = "undefined reference to ";
  std::vector<Message> messages;
  for (std::string_view rest = output; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::size_t at = line.find(kUndefined);
    if (at == std::string_view::npos) continue;
    const std::string symbol(line.substr(at + kUndefined.size() + 1));
    Message message{.name = "undefined-symbol",
                    .text = in_modellers_words("'" + symbol) +
                            " is declared but never defined; define it, or add its source file "
                            "or its library (-l) to the command"};
    if (line.contains("ld: ")) line.remove_prefix(line.find("ld: ") + 4);
    const std::optional<Message> place = read_place(line);
    if (place && is_modellers(place->file, foreign)) move_to(message, *place);
    add_once(messages, std::move(message));
  }
  if (messages.empty()) messages.push_back(unexplained("link-error", "linking", output));
  return messages;
}

}  // namespace csimc::toolchain
