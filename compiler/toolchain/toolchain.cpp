#include "toolchain/toolchain.h"

#include <utility>

#include "toolchain/cxx.h"

namespace csimc::toolchain {
namespace {

template <class Work>
Outcome with_compiler(const Options& options, std::vector<std::string>& inputs, Work work) {
  Outcome outcome;
  try {
    Cxx cxx(options, inputs, outcome.messages);
    work(cxx, outcome);
    outcome.ok = true;
  } catch (const Failure& failure) {
    if (!failure.message.text.empty()) outcome.messages.push_back(failure.message);
  }
  return outcome;
}

}  // namespace

Toolchain::Toolchain(Options options) : options_(std::move(options)), inputs_(options_.sources) {
  add_input(options_.model);
}

Outcome Toolchain::preprocess(std::string_view text) {
  return with_compiler(options_, inputs_,
                       [&](Cxx& cxx, Outcome& outcome) { outcome.text = cxx.preprocess(text); });
}

Outcome Toolchain::check(std::string_view code) {
  return with_compiler(options_, inputs_, [&](Cxx& cxx, Outcome&) { cxx.check(code); });
}

Outcome Toolchain::build_executable(std::string_view code, const std::string& output) {
  return with_compiler(options_, inputs_, [&](Cxx& cxx, Outcome&) {
    PendingOutput executable(output, inputs_);
    executable.fill(cxx.build_executable(code));
    executable.commit(inputs_);
  });
}

void Toolchain::add_input(const std::string& path) { inputs_.push_back(path); }

}  // namespace csimc::toolchain
