#include "model/driver/journal.h"

#include <doctest/doctest.h>

#include "model/driver/encoding.h"
#include "model/fixture.h"
#include "text/digest.h"

namespace csim::model {
namespace {

Products some_products() {
  return {{0.5, -3, 1L << 60, true, std::string("a\0\xFF", 3)},
          {{"Wait.mean", 2.5}},
          {},
          {{"visits", "x\n", "1\n"}},
          {"0 1\n"},
          "{}"};
}

std::string outcome_saying(const std::string& output, const Products& products = some_products()) {
  return encode_outcome(output, "", encode(products));
}

std::string only_file(const TemporaryFolder& folder) { return list_directory(folder.path).at(0); }

TEST_CASE("an outcome survives its encoding") {
  const Outcome outcome = decode_outcome(outcome_saying("caf\xE9\n"), kParameters);
  CHECK(outcome.output == "caf\xE9\n");
  REQUIRE(outcome.products);
  CHECK(outcome.products->parameters == some_products().parameters);
  CHECK(outcome.products->results == some_products().results);
  CHECK(outcome.products->records.at(0).rows == "1\n");
  CHECK(outcome.products->histogram_files == some_products().histogram_files);
}

TEST_CASE("the digest is FNV-1a") {  // test vectors of Fowler, Noll and Vo
  CHECK(text::digest_of("a") == 0xaf63dc4c8601ec8c);
  CHECK(text::digest_of("bar", text::digest_of("foo")) == 0x85944171f73967e8);
}

TEST_CASE("a journal cut at any byte keeps exactly its whole entries") {
  const TemporaryFolder folder;
  Journal writer(folder.path, kParameters);
  writer.add(1, outcome_saying("one"));
  const std::string name = only_file(folder);
  const size_t first_end = folder.get(name).size();
  writer.add(2, outcome_saying("two"));
  const std::string whole = folder.get(name);

  for (size_t size = 0; size <= whole.size(); ++size) {
    folder.put(name, whole.substr(0, size));
    Journal reader(folder.path, kParameters);
    CHECK(reader.find(1).has_value() == (size >= first_end));
    CHECK(reader.find(2).has_value() == (size == whole.size()));
    CHECK(reader.warnings().empty());
  }
}

TEST_CASE("an entry with any byte changed is not used") {
  const TemporaryFolder folder;
  Journal(folder.path, kParameters).add(2, outcome_saying("two"));
  const std::string name = only_file(folder);
  const std::string whole = folder.get(name);
  for (size_t position = 0; position < whole.size(); ++position) {
    std::string damaged = whole;
    damaged[position] ^= 1;
    folder.put(name, damaged);
    Journal reader(folder.path, kParameters);
    CHECK_FALSE(reader.find(2));
    CHECK_FALSE(reader.find(3));
  }
}

TEST_CASE("an entry with a right checksum and wrong contents is not used") {
  const TemporaryFolder folder;
  Products escaping = some_products();
  escaping.records[0].table = "../visits";
  Journal writer(folder.path, kParameters);
  writer.add(1, outcome_saying("", escaping));
  writer.add(2, std::string(64, '\xFF'));
  writer.add(3, encode_outcome("", "", std::string(40, '\0') + std::string(8, '\xFF')));
  writer.add(4, encode_failure("crash", "it failed"));
  Journal reader(folder.path, kParameters);
  for (const int key : {1, 2, 3, 4}) CHECK_FALSE(reader.find(key));
}

TEST_CASE("a journal reads every writer's file, and names those that it cannot") {
  const TemporaryFolder folder;
  Journal first(folder.path, kParameters);
  Journal second(folder.path, kParameters);
  first.add(1, outcome_saying("one"));
  second.add(2, outcome_saying("two"));
  folder.put("later.journal", "csim journal 2\n");
  std::filesystem::create_directory(folder.path + "/folder.journal");
  Journal reader(folder.path, kParameters);
  CHECK(reader.find(1) == outcome_saying("one"));
  CHECK(reader.find(2) == outcome_saying("two"));
  CHECK(reader.warnings().size() == 2);
}

}  // namespace
}  // namespace csim::model
