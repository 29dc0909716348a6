#include "toolchain/depfile.h"

namespace csimc::toolchain {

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

}  // namespace csimc::toolchain
