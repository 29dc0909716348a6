#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <vector>

#include "csim/lang/variates.h"
#include "error_of.h"

using namespace csim::lang;

TEST_CASE("arguments at the edge of their range leave no choice") {
  csim::Stream at("edges");
  for (int i = 0; i < 1000; ++i) {
    REQUIRE((Is_True(at, 1) && !Is_True(at, 0)));
    REQUIRE(Equal(at, 7, 7) == 7);
    REQUIRE(Equald(at, 2, 2) == 2);
    REQUIRE(Equald(at, 1, std::nextafter(1, 2)) == 1);
    REQUIRE(NegExp(at, 0) == 0);
    REQUIRE(NegExp(at, INFINITY) == INFINITY);
    REQUIRE(Normal(at, 3, 0) == 3);
    REQUIRE(LogNormal(at, 3, 0) == 3);
    REQUIRE(Erlang(at, 0, 2) == 0);
    REQUIRE(Triangular(at, 3, 3, 3) == 3);
    REQUIRE(GeometricProb(at, 1) == 1);
    REQUIRE(GeometricMean(at, 1) == 1);
    REQUIRE(Poisson(at, 0) == 0);
    REQUIRE(Binomial(at, 0, 0.5) == 0);
    REQUIRE(Binomial(at, 50, 0) == 0);
    REQUIRE(Binomial(at, 50, 1) == 50);
  }
}

TEST_CASE("arguments out of range are errors") {
  csim::Stream at("errors");
  const auto refused = [&](auto variate, auto... arguments) {
    return error_of([&] { variate(at, arguments...); }).starts_with("variate-argument");
  };
  CHECK(error_of([&] { NegExp(at, -1.5); }) ==
        "variate-argument: NegExp needs a mean of 0 or more, but got -1.5");
  for (const double bad : {-1.0, double{NAN}}) {
    for (const auto variate : {GeometricMean, GeometricProb, Poisson}) CHECK(refused(variate, bad));
    for (const auto variate : {Erlang, LogNormal, Weibull, Gamma, Beta, Pareto}) {
      CHECK(refused(variate, bad, 1));
      CHECK(refused(variate, 1, bad));
    }
    CHECK(refused(Is_True, bad));
    CHECK(refused(NegExp, bad));
    CHECK(refused(Normal, 0, bad));
    CHECK(refused(Equald, 0, bad));
    CHECK(refused(Equal<int, double>, 0, bad));
    CHECK(refused(Triangular, 0, bad, 1));
    CHECK(refused(Binomial, bad, 0.5));
    CHECK(refused(Binomial, 5, bad));
    CHECK(refused(csim::variates::discrete<std::vector<double>>, std::vector{2, bad}));
  }
  CHECK(refused(Is_True, 1.01));
  CHECK(refused(Equald, 0, INFINITY));
  CHECK(refused(Equal<int, double>, 0, 3e9));
  CHECK(refused(Equal<int, std::size_t>, 0, std::vector<int>().size() - 1));
  CHECK(refused(Erlang, 1, 2.5));
  CHECK(refused(Gamma, 0, 1));
  CHECK(refused(Triangular, 0, 2, 1));
  CHECK(refused(GeometricMean, 0.99));
  CHECK(refused(GeometricProb, 0));
  CHECK(refused(Poisson, 1.1e12));
  CHECK(refused(Binomial, 2.5, 0.5));
  CHECK(refused(csim::variates::discrete<std::vector<int>>, std::vector{0, 0}));
  CHECK(refused(csim::variates::discrete<std::vector<int>>, std::vector<int>()));
  CHECK(refused(csim::variates::empirical<std::vector<int>>, std::vector<int>()));
}

TEST_CASE("Equal drops fractions as C does, and UniformInt refuses them") {
  csim::Stream at("fractions");
  CHECK(Equal(at, 2.9, 2.1) == 2);
  CHECK(Equal(at, -0.9, 0.9) == 0);
  CHECK(UniformInt(at, 4.0, 4) == 4);
  CHECK(
      error_of([&] { UniformInt(at, 1, 2.5); }) ==
      "variate-argument: UniformInt needs whole numbers (Uniform takes fractions), but got 1, 2.5");
}

TEST_CASE("results keep the type of their arguments") {
  csim::Stream at("types");
  static_assert(std::is_same_v<decltype(Equal(at, 1, 6)), int>);
  static_assert(std::is_same_v<decltype(Empirical(at, {1, 2})), int>);
  CHECK(Equal(at, 1L << 40, 1L << 40) == 1L << 40);
  const std::array<std::string, 1> names = {"only"};
  CHECK(Empirical(at, names) == "only");
  const float weights[] = {0, 0, 0.5};
  CHECK(Discrete(at, weights) == 2);
}
