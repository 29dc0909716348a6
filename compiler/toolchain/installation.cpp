#include "toolchain/installation.h"

#include "toolchain/files.h"
#include "toolchain/message.h"

namespace csimc::toolchain {

Installation find_installation() {
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  Installation installation{prefix / "include", prefix / "lib"};
  if (!fs::is_directory(installation.include / "csim")) {
    fail("no-runtime", "the runtime's headers are missing from '" + installation.include.string() +
                           "'; csimc must stay beside its include and lib folders, so link to it "
                           "instead of copying it");
  }
  return installation;
}

}  // namespace csimc::toolchain
