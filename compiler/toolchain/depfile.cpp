#include "toolchain/depfile.h"

#include <filesystem>
#include <set>

namespace csimc::toolchain {
namespace {

std::string escaped(const std::string& path) {
  std::string text;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

std::vector<std::string> read_depfile(std::string_view rule) {
  std::vector<std::string> files(1);
  rule.remove_prefix(rule.find(':') + 1);
  for (; !rule.empty(); rule.remove_prefix(1)) {
    if (rule.starts_with("\\ ") || rule.starts_with("\\#") || rule.starts_with("$$")) {
      rule.remove_prefix(1);
      files.back() += rule.front();
    } else if (rule.front() == ' ' || rule.front() == '\n' || rule.starts_with("\\\n")) {
      files.emplace_back();
    } else {
      files.back() += rule.front();
    }
  }
  std::erase(files, "");
  return files;
}

std::string write_depfile(const std::string& output, const std::vector<std::string>& inputs) {
  std::set<std::string> files;
  for (const std::string& input : inputs) files.insert(std::filesystem::absolute(input));
  std::string rule = escaped(output) + ":";
  for (const std::string& file : files) rule += " \\\n  " + escaped(file);
  return rule + "\n";
}

}  // namespace csimc::toolchain
