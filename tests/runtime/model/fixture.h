#pragma once

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "model/driver/options.h"

namespace csim::model {

inline constexpr std::array<ParameterDescription, 5> kParameters{{
    {"Rate", ParameterType::kDouble, "0.9", "per minute"},
    {"Servers", ParameterType::kInt, "3", ""},
    {"Jobs", ParameterType::kLong, "10", ""},
    {"Strict", ParameterType::kBool, "false", ""},
    {"Policy", ParameterType::kString, "\"fifo\"", ""},
}};

inline constexpr ModelDescription kDesk{"desk", kParameters, +[] { return 0; }};

inline Options options_of(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "./desk");
  return parse_options(kDesk, arguments);
}

// The message of the UsageError that `action` throws.
template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("no temporary folder");
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string put(const std::string& name, const std::string& contents) const {
    std::ofstream(path + "/" + name, std::ios::binary) << contents;
    return path + "/" + name;
  }
  std::string get(const std::string& name) const {
    std::ostringstream contents;
    contents << std::ifstream(path + "/" + name, std::ios::binary).rdbuf();
    return contents.str();
  }

  std::string path = std::filesystem::temp_directory_path() / "csim-test-XXXXXX";
};

}  // namespace csim::model
