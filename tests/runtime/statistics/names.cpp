#include <doctest/doctest.h>

#include <array>
#include <optional>

#include "csim/measure.h"
#include "error_of.h"
#include "text/nearest_name.h"

using namespace csim;

namespace {

struct Names {
  Simulation simulation;
  Statistics& statistics = simulation.layer<Statistics>();

  Measure& make(OptionalName name) {
    Measure& made = statistics.make<Measure>(Measure::Kind::kSequence);
    made.name_once(name);
    return made;
  }
  std::string listed() const {
    std::string names;
    for (const Statistics::Listed& each : statistics.listed()) names += each.name + ' ';
    return names;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Names, "listed names are unique") {
  make("Wait").name_once("Ignored");
  make("").name_once("StillHidden");
  make({});
  make("Wait");
  make("Wait#2");
  make({}).name_once("Late");
  CHECK(listed() == "Wait Moment#1 Wait#3 Wait#2 Late ");
}

TEST_CASE_FIXTURE(Names, "a statistic leaves the list when it ends") {
  std::array<std::optional<Measure>, 4> measures;
  for (int i = 0; i < 4; ++i) {
    measures[i].emplace(statistics, Measure::Kind::kLevel).name_once(std::to_string(i));
  }
  for (const int i : {2, 0, 3}) measures[i].reset();
  make("4");
  CHECK(listed() == "1 4 ");
}

TEST_CASE_FIXTURE(Names, "kept results come first, overwrite, and outlast clearing") {
  make("Wait").add(0, 4);
  statistics.set_result("cost", 1);
  statistics.set_result("Wait.max", 9);
  statistics.set_result("cost", 2);
  std::string names;
  for (const Results::Entry& entry : statistics.results()) names += entry.name + ' ';
  CHECK(names == "cost Wait.max Wait.mean Wait.sd Wait.min Wait.count Wait.sum Wait.rate ");
  CHECK(statistics.results().at("Wait.max") == 9);
  statistics.clear();
  CHECK(statistics.results().at("cost") == 2);
  CHECK(statistics.results().at("Wait.count") == 0);
  CHECK(error_of([&] { statistics.results().at("wait.maen"); }) ==
        "unknown-result: there is no result 'wait.maen'; did you mean 'Wait.mean'?");
}

TEST_CASE("results find each of many names") {
  Results results;
  CHECK(results.find("0") == nullptr);
  for (int i = 0; i < 10'000; ++i) results.set(std::to_string(i), i);
  for (int i = 0; i < 10'000; ++i) REQUIRE(results.at(std::to_string(i)) == i);
}

TEST_CASE("the nearest name") {
  CHECK(text::edit_distance("kitten", "sitting") == 3);
  CHECK(text::edit_distance("Dealy", "delay") == 1);
  const std::array<std::string, 2> names = {"Service", "Servers"};
  CHECK(text::nearest_name("Server", names) == "Servers");
  CHECK(text::nearest_name("Horizon", names).empty());
}
