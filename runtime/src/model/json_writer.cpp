#include "model/json_writer.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "model/text.h"

namespace csim::model {

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (std::exchange(needs_comma_, true)) text_ += ',';
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  using Json = nlohmann::ordered_json;
  const Json json = std::string(text);
  return raw(
      joined(split(json.dump(-1, ' ', false, Json::error_handler_t::replace), '<'), "\\u003c"));
}

JsonWriter& JsonWriter::real(double number) {
  if (!std::isfinite(number)) return raw("null");
  const std::string digits = exact_text(number);
  return raw(digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
}

}  // namespace csim::model
