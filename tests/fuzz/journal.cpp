// An input is tried as a whole journal, and as an entry under a right checksum, which no fuzzer
// would hit by itself.

#include "model/driver/journal.h"

#include <algorithm>
#include <array>

#include "harness.h"
#include "model/driver/encoding.h"
#include "text/digest.h"

namespace {

using namespace csim;
using namespace csim::model;

constexpr uint64_t kKey = 1;
constexpr std::array<ParameterDescription, 5> kParameters{{
    {"Rate", ParameterType::kDouble, "", ""},
    {"Servers", ParameterType::kInt, "", ""},
    {"Jobs", ParameterType::kLong, "", ""},
    {"Verbose", ParameterType::kBool, "", ""},
    {"Policy", ParameterType::kString, "", ""},
}};

std::optional<std::string> find_in(std::string_view journal) {
  return Journal(save(journal, "runs.journal").parent_path(), kParameters).find(kKey);
}

std::string journal_of(std::string_view outcome) {
  Encoder entry;
  entry.word(kKey);
  entry.word(csim::text::digest_of(outcome, kKey));
  entry.text(outcome);
  return "csim journal 1\n" + entry.take();
}

bool is_reusable(std::string_view outcome) try {
  const std::optional<Products> products = decode_outcome(outcome, kParameters).products;
  if (!products) return false;
  const std::string again = encode(*products);
  expect(encode(*decode_outcome(encode_outcome("", "", again), kParameters).products) == again,
         "products survive a round trip");
  return std::ranges::all_of(products->files_read,
                             [](const auto& file) { return file.second == kMissingFile; });
} catch (const MalformedData&) {
  return false;
}

}  // namespace

// Stands in for the real one, so that no path in an input is opened.
uint64_t csim::model::digest_of_file(const std::string& /*path*/) { return kMissingFile; }

void fuzz(std::string_view bytes) {
  if (const std::optional<std::string> found = find_in(bytes)) {
    expect(is_reusable(*found), "what a journal returns is a finished run");
  }
  expect((find_in(journal_of(bytes)) == bytes) == is_reusable(bytes),
         "an entry is found if and only if it can be reused");
  // As the products of a run, which spares the fuzzer three lengths that have to agree.
  is_reusable(encode_outcome("", "", bytes));
  try {
    decode_task(bytes, kParameters);
  } catch (const MalformedData&) {
    return;
  }
}
