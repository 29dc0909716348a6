#include "toolchain/message.h"

#include <utility>

namespace csimc::toolchain {

void fail(std::string name, std::string text) {
  throw Failure{{.name = std::move(name), .text = std::move(text)}};
}

}  // namespace csimc::toolchain
