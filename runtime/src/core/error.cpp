#include "csim/error.h"

#include <string_view>
#include <utility>

#include "text/utf8.h"

namespace csim {

Error::Error(std::string name, std::string message)
    : name_(std::move(name)), message_(std::move(message)) {
  format();
}

void Error::locate(const SourcePlace& place) {
  if (!location_.empty() || place.file == nullptr) return;
  location_ = std::string(place.file) + ':' + std::to_string(place.line) + ':' +
              std::to_string(place.column) + ": ";
  const std::string_view line = place.text;
  excerpt_ =
      '\n' + std::string(line) + '\n' + text::blanks_under(line.substr(0, place.column - 1)) + '^';
  format();
}

void Error::set_context(std::string context) {
  if (!context_.empty()) return;
  context_ = std::move(context);
  format();
}

void Error::format() {
  formatted_ = location_ + "error: " + message_ + " [" + name_ + ']' + excerpt_;
  if (!context_.empty()) formatted_ += "\nnote: " + context_;
}

void fail(const char* name, const char* message) { throw Error(name, message); }

void fail(const char* name, const std::string& message) { throw Error(name, message); }

}  // namespace csim
