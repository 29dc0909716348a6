#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "model/driver/formats.h"
#include "model/driver/precision.h"
#include "model/driver/progress.h"
#include "model/fixture.h"
#include "model/text.h"

namespace csim::model {
namespace {

class Study {
 public:
  explicit Study(const std::vector<std::string>& arguments) : options(options_of(arguments)) {}

  void add(size_t scenario, int replication, double wait) {
    Products products;
    products.parameters = {0.9, 3 + static_cast<int>(scenario), 10L, false, std::string("=1+1")};
    products.results = {{"Wait", wait}};
    summary.add(scenario, replication, &products);
  }

  std::string written_by(void (*writer)(const ExperimentSummary&, OutputFile&)) const {
    const TemporaryFolder folder;
    OutputFile file(folder.path + "/out");
    writer(summary, file);
    file.commit();
    return folder.get("out");
  }

  Options options;
  Plan plan{kParameters, options};
  ExperimentSummary summary{kDesk, options, plan};
};

// From tables: t(0.975) is 12.706 with one degree of freedom, and 4.3027 with two.
TEST_CASE("scenarios are compared over the replications that both have") {
  Study study({"--sweep", "Servers=3,4", "--replications", "3"});
  study.add(0, 1, 10);
  study.add(0, 2, 20);
  study.add(0, 3, 30);
  study.add(1, 1, 9);
  study.summary.add(1, 2, nullptr);
  study.add(1, 3, 27);
  CHECK(summary_table(study.summary) ==
        "desk: 5 runs of 2 scenarios, seed 1\n"
        "result       n  mean  +/- 95%  difference  +/- 95%\n"
        "Wait\n"
        "  Servers=3  3    20     24.8\n"
        "  Servers=4  2    18      114          -2     12.7\n"
        "This table is incomplete: 1 run failed.\n");
  CHECK(study.written_by(write_csv) ==
        "scenario,replication,status,Rate,Servers,Jobs,Strict,Policy,Wait\n"
        "1,1,ok,0.9,3,10,false,\"'=1+1\",10\n"
        "1,2,ok,0.9,3,10,false,\"'=1+1\",20\n"
        "1,3,ok,0.9,3,10,false,\"'=1+1\",30\n"
        "2,1,ok,0.9,4,10,false,\"'=1+1\",9\n"
        "2,2,failed,,4,,,,\n"
        "2,3,ok,0.9,4,10,false,\"'=1+1\",27\n");
}

TEST_CASE("NaN is null, and is left out of a mean") {
  Study study({"--only", "4-5"});
  study.add(0, 4, NAN);
  study.add(0, 5, 1.5);
  CHECK(study.written_by(write_json) ==
        R"({"format":1,"model":"desk","seed":1,"warmup":0.0,"first_replication":4,)"
        R"("complete":true,"scenarios":[)"
        "\n"
        R"( {"label":"","parameters":{"Rate":0.9,"Servers":3,"Jobs":10,"Strict":false,)"
        R"("Policy":"=1+1"},"replications":2,"results":{)"
        "\n"
        R"(  "Wait":{"n":1,"mean":1.5,"half_width":null,"values":[null,1.5]}}}]})"
        "\n");
}

TEST_CASE("intervals over five normal values cover the mean 95% of the time") {
  constexpr int kTrials = 20000;  // a standard error of 0.15%; a normal quantile would cover 88%
  std::mt19937_64 generator(1);
  std::normal_distribution<double> normal(1e6, 3);
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Estimate estimate;
    for (int i = 0; i < 5; ++i) estimate.add(normal(generator));
    covered += std::fabs(estimate.mean() - 1e6) <= estimate.half_width() ? 1 : 0;
  }
  CHECK(std::fabs(covered / double{kTrials} - 0.95) < 0.006);
}

int runs_until_stop(Study& study, double (*value)(int)) {
  int runs = 0;
  do {
    ++runs;
    study.add(0, runs, value(runs));
  } while (!judge_precision(study.summary).stop);
  return runs;
}

TEST_CASE("--precision stops at the first count that is enough") {
  // For 9, 11, 9...: t s / sqrt(n) is 5.12% of the mean at 18 (t = 2.110), 4.97% at 19 (2.101).
  Study study({"--precision", "Wait=5%"});
  CHECK(runs_until_stop(study, [](int run) { return run % 2 == 1 ? 9.0 : 11.0; }) == 19);
  CHECK(judge_precision(study.summary).shortfall.empty());
}

TEST_CASE("--precision keeps to its least and greatest number of runs") {
  Study constant({"--precision", "Wait=5%"});
  CHECK(runs_until_stop(constant, [](int) { return 7.0; }) == 10);
  Study zero({"--precision", "Wait=5%"});
  CHECK(runs_until_stop(zero, [](int) { return 0.0; }) == 10000);
  CHECK(judge_precision(zero.summary).shortfall == "Wait has a mean of 0");
}

TEST_CASE("text stays text in a CSV file and in a shell") {
  CHECK(csv_header({"a,b", "say \"x\"", "-1", "@x", "time", "time", "two\nlines"}) ==
        "\"a,b\",\"say \"\"x\"\"\",\"'-1\",\"'@x\",time,time.1,\"two\nlines\"\n");
  CHECK(shell_word("Rate=0.5") == "Rate=0.5");
  CHECK(shell_word("it's $x") == R"('it'\''s $x')");
}

TEST_CASE("a long name does not push a table past 80 columns") {
  const std::string name(78, 'x');
  CHECK(table_text({{"", "n"}, {name, "12"}}) ==
        std::string(79, ' ') + "n\n" + name + "\n" + std::string(78, ' ') + "12\n");
}

TEST_CASE("a table is aligned by what a terminal shows") {
  // Two wide characters, an e with a combining accent, and a Latin-1 degree sign.
  CHECK(table_text({{"待機", "1"}, {"e\u0301", "2"}, {"\xB0", "3"}}) ==
        "待機  1\ne\u0301     2\n\xB0     3\n");
}

TEST_CASE("the progress bar shows the time left") {
  CHECK(progress_line(1, 4, 65) == "[######------------------] 1 of 4 runs, 1 min 5 s left");
  CHECK(progress_line(0, 4, -1) == "[------------------------] 0 of 4 runs");
}

}  // namespace
}  // namespace csim::model
