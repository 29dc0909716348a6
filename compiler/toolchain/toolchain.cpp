#include "toolchain/toolchain.h"

#include <utility>

#include "toolchain/cxx.h"
#include "toolchain/depfile.h"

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

// `csimc -o a.csim b.csim` is far more likely a slip than a wish.
void refuse_source_name(const fs::path& output) {
  for (const char* ending : {".csim", ".tsim", ".c", ".cc", ".cpp", ".h", ".hpp"}) {
    if (output.extension() == ending) {
      fail("cannot-write", "cannot write '" + output.string() +
                               "': that is the name of a source file; name another output with -o");
    }
  }
}

// `make` returns the finished file, and adds to `inputs` on the way.
template <class Make>
void build(const Options& options, const std::vector<std::string>& inputs,
           const std::string& output, Make make) {
  PendingOutput product(output, inputs);
  refuse_source_name(product.target());
  product.fill(make());
  if (!options.depfile.empty()) {
    PendingOutput depfile(options.depfile, inputs);
    refuse_source_name(depfile.target());
    depfile.write(write_depfile(output, inputs));
    depfile.commit(inputs);
  }
  product.commit(inputs);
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
    build(options_, inputs_, output, [&] { return cxx.build_executable(code); });
  });
}

Outcome Toolchain::build_object(std::string_view code, const std::string& output) {
  return with_compiler(options_, inputs_, [&](Cxx& cxx, Outcome&) {
    build(options_, inputs_, output, [&] { return cxx.build_object(code, {}); });
  });
}

Outcome Toolchain::build_library(std::string_view code,
                                 const std::vector<LibraryParameter>& parameters,
                                 const std::string& output) {
  return with_compiler(options_, inputs_, [&](Cxx& cxx, Outcome&) {
    const LibrarySource source(output, parameters);
    PendingOutput header(source.header_path(), inputs_);
    header.write(source.header());
    build(options_, inputs_, output, [&] {
      fs::path archive = cxx.build_archive(source, cxx.build_image(code));
      header.commit(inputs_);
      return archive;
    });
  });
}

void Toolchain::add_input(const std::string& path) { inputs_.push_back(path); }

}  // namespace csimc::toolchain
