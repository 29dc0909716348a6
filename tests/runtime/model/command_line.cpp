#include <doctest/doctest.h>

#include "model/driver/plan.h"
#include "model/fixture.h"
#include "model/text.h"

namespace csim::model {
namespace {

// The scenarios' labels, separated by '|'.
std::string labels(const std::vector<std::string>& arguments) {
  const Plan plan(kParameters, options_of(arguments));
  std::vector<std::string> all(plan.size());
  for (size_t i = 0; i < plan.size(); ++i) all[i] = plan.scenario(i).label;
  return joined(all, "|");
}

size_t scenario_count(const std::vector<std::string>& arguments) {
  return Plan(kParameters, options_of(arguments)).size();
}

ParameterValue value_set_by(const std::string& assignment) {
  return options_of({"--set", assignment}).settings.at(0).value;
}

void check_refusal(const std::vector<std::string>& arguments, const std::string& cause) {
  const std::string message = refusal([&] { scenario_count(arguments); });
  CHECK_MESSAGE(message.contains(cause), message);
}

TEST_CASE("--set reads each type") {
  CHECK(value_set_by("Rate=+2.5e-1") == ParameterValue(0.25));
  CHECK(value_set_by("Servers=1e6") == ParameterValue(1000000));
  CHECK(value_set_by("Servers=-2147483648") == ParameterValue(-2147483647 - 1));
  CHECK(value_set_by("Jobs=9007199254740993") == ParameterValue(9007199254740993L));
  CHECK(value_set_by("Strict=TRUE") == ParameterValue(true));
  CHECK(value_set_by("Policy=[a, b]=c") == ParameterValue(std::string("[a, b]=c")));
  CHECK(value_set_by("Policy=") == ParameterValue(std::string()));
  CHECK(options_of({"--set", "Rate=1", "--set=Rate=2"}).settings.at(0).value ==
        ParameterValue(2.0));
}

TEST_CASE("a wrong value is refused with its cause") {
  check_refusal({"--set", "Rate=0,5"}, "not '0,5'; a number takes a decimal point");
  check_refusal({"--set", "Rate=5 min"}, "Rate needs a number");
  check_refusal({"--set", "Rate="}, "Rate needs a number");
  check_refusal({"--set", "Rate=nan"}, "Rate needs a number");
  check_refusal({"--set", "Servers=2.5"}, "Servers needs a whole number");
  check_refusal({"--set", "Servers=2147483648"}, "from -2147483648 to 2147483647");
  check_refusal({"--set", "Jobs=1e30"}, "Jobs needs a number from");
  check_refusal({"--set", "Strict=2"}, "true or false");
  check_refusal({"--set", "Server=2"}, "did you mean 'Servers'?");
  check_refusal({"--set", "Temperature=2"}, "its parameters are Rate, Servers");
  check_refusal({"--set", "Rate"}, "has no '='");
}

TEST_CASE("a wrong option is refused with its cause") {
  check_refusal({"--rep", "5"}, "did you mean '--replications'?");
  check_refusal({"--Servers", "5"}, "did you mean '--set Servers=VALUE'?");
  check_refusal({"--replicatons", "5"}, "did you mean '--replications'?");
  check_refusal({"Rate=2"}, "did you mean --set Rate=2?");
  check_refusal({"--seed"}, "--seed");
  check_refusal({"--seed", "-1"}, "--seed needs a number from 0");
  check_refusal({"--seed", "1", "--seed", "2"}, "more than once");
  check_refusal({"--json", "--jobs", "2"}, "--json needs FILE");
  check_refusal({"--replications", "0"}, "from 1 to");
  check_refusal({"--jobs", "0"}, "from 1 to 1000");
  check_refusal({"--warmup", "-1"}, "0 or more");
  check_refusal({"--only", "5-3"}, "is empty");
  check_refusal({"--only", "5", "--replications", "4"}, "--replications is 4");
  check_refusal({"--precision", "Wait=2"}, "RESULT=PERCENT%");
  check_refusal({"--precision", "Wait=0%"}, "more than 0%");
  check_refusal({"--precision", "Wait=1%", "--only", "2"}, "fixed number of runs");
  check_refusal({"--precision", "Wait=1%", "--replications", "9"}, "at least 10 runs");
  check_refusal({"--json", "-", "--csv", "-"}, "only one output");
}

TEST_CASE("a main with arguments gets those that belong to no option") {
  const ModelDescription model{"desk", kParameters, +[](int, char**) { return 0; }};
  const Options options =
      parse_options(model, {"./desk", "in.txt", "--seed", "4", "-7", "--", "--seed"});
  CHECK(options.seed == 4);
  CHECK(joined(options.model_arguments, " ") == "in.txt -7 --seed");
}

TEST_CASE("a range holds the decimal numbers that it names") {
  CHECK(labels({"--sweep", "Rate=0.1:0.4:0.1"}) == "Rate=0.1|Rate=0.2|Rate=0.3|Rate=0.4");
  CHECK(labels({"--sweep", "Rate=0.3:-0.1:-0.1"}) == "Rate=0.3|Rate=0.2|Rate=0.1|Rate=0|Rate=-0.1");
  CHECK(labels({"--sweep", "Rate=0:1:0.35"}) == "Rate=0|Rate=0.35|Rate=0.7");
  CHECK(labels({"--sweep", "Rate=1e-9:3e-9:1e-9"}) == "Rate=1e-09|Rate=2e-09|Rate=3e-09");
  CHECK(labels({"--sweep", "Rate=5:5:1"}) == "Rate=5");
  CHECK(labels({"--sweep", "Servers=7:2:-2"}) == "Servers=7|Servers=5|Servers=3");
}

TEST_CASE("several sweeps give their product, the last varying fastest") {
  CHECK(
      labels({"--sweep", "Policy=a:b,c", "--sweep", "Strict=0,1"}) ==
      "Policy=a:b Strict=false|Policy=a:b Strict=true|Policy=c Strict=false|Policy=c Strict=true");
}

TEST_CASE("an impossible sweep is refused") {
  check_refusal({"--sweep", "Rate=1:2:0"}, "a step of 0");
  check_refusal({"--sweep", "Rate=2:1:1"}, "is empty");
  check_refusal({"--sweep", "Rate=1:2"}, "from:to:step");
  check_refusal({"--sweep", "Rate=1:inf:1"}, "finite");
  check_refusal({"--sweep", "Rate=1,,2"}, "Rate needs a number");
  check_refusal({"--sweep", "Servers=1:2:0.5"}, "whole number");
  check_refusal({"--sweep", "Rate=1,2", "--set", "Rate=3"}, "more than one");
}

TEST_CASE("the limits on scenarios and runs hold from both sides") {
  CHECK(scenario_count({"--sweep", "Rate=1:1e6:1", "--replications", "100"}) == kMaxScenarios);
  check_refusal({"--sweep", "Rate=0:1e6:1"}, "at most 1000000 scenarios");
  check_refusal({"--sweep", "Rate=0:1e300:1e-300"}, "at most 1000000 scenarios");
  check_refusal({"--sweep", "Jobs=1:1000:1", "--sweep", "Rate=0:1000:1"}, "at most 1000000 sc");
  check_refusal({"--sweep", "Rate=1:1e6:1", "--replications", "101"}, "at most 100000000 runs");
}

TEST_CASE("scenarios come from a file as a spreadsheet saves it") {
  const TemporaryFolder folder;
  const std::string path = folder.put("s.csv",
                                      "\xEF\xBB\xBFStaffing plan;;;\r\n\r\n"
                                      "Name;RATE;Servers;policy\r\n"
                                      "today;0,5;3;\"a;b\"\r\n;;;\r\n;1,25;;lifo\r\n");
  CHECK(labels({"--scenarios", path}) == "today|Rate=1.25 Policy=lifo");
  const Settings today = Plan(kParameters, options_of({"--scenarios", path})).scenario(0).settings;
  REQUIRE(today.size() == 3);
  CHECK(today[0].value == ParameterValue(0.5));
  CHECK(today[1].value == ParameterValue(3));
  CHECK(today[2].value == ParameterValue(std::string("a;b")));
}

TEST_CASE("a file of scenarios may have remarks, and names written as words") {
  const TemporaryFolder folder;
  const std::string path = folder.put("s.csv", "# id,Ser vers,Remarks\n17,3,checked\n");
  CHECK(labels({"--scenarios", path}) == "Servers=3");
}

TEST_CASE("a file of scenarios may begin with the row names of pandas or R") {
  const TemporaryFolder folder;
  CHECK(labels({"--scenarios", folder.put("s.csv", ",Servers\n0,3\n1,4\n")}) ==
        "Servers=3|Servers=4");
  CHECK(labels({"--scenarios", folder.put("s.csv", "\"\",\"Servers\"\n\"today\",3\n")}) == "today");
}

TEST_CASE("a wrong file of scenarios is refused with its line") {
  const TemporaryFolder folder;
  const auto check_file = [&](const std::string& contents, const std::string& cause) {
    check_refusal({"--scenarios", folder.put("s.csv", contents)}, cause);
  };
  check_file("Rate,Server\n1,2\n", "s.csv:1: the model has no parameter 'Server'; did you mean");
  check_file("Server\n1\n", "'Servers'");
  check_file("Rate,Servers\n1,2\n1,2.5\n", "s.csv:3: Servers needs a whole number");
  check_file("Rate,Servers\nfast,2\n", "s.csv:2:");
  check_file("Rate,,Servers\n1,7,2\n", "'7' stands in a column without a name");
  check_file("Name;Servers\na;1.000\n", "s.csv:2: '1.000' for Servers may have a thousands");
  check_file("Name;Servers\na;2,000\n", "may have a thousands");
  check_file("Rate,rate\n1,2\n", "more than one");
  check_file("Name,Rate\na,1\nSource: our survey\n", "s.csv:3: the row ends after 'Source");
  check_file("Name,Rate\na,1\nb,2\nTotal,3\n", "s.csv:4: the last row, 'Total'");
  check_file("Rate,Cost\n1,2\n", "begins with # is skipped");
  check_file("Rate\n", "no row of values");
  check_refusal({"--scenarios", folder.path + "/none.csv"}, "none.csv");
}

}  // namespace
}  // namespace csim::model
