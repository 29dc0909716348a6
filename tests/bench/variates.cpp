// variates.csim with <random>. Each distribution is set up once, outside the loop.
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

namespace {

using Engine = std::mt19937_64;

double unit(Engine& engine) { return std::uniform_real_distribution()(engine); }
double pareto(Engine& engine) { return 2 * std::pow(1 - unit(engine), -1.0 / 3); }
double triangular(Engine& engine) {
  const double u = unit(engine);
  return u < 0.2 ? 1 + std::sqrt(5 * u) : 6 - std::sqrt(20 * (1 - u));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view chosen = argc > 1 ? argv[1] : "";
  const auto average = [&](std::string_view name, auto draw) {
    if (name != chosen) return;
    Engine engine;
    double sum = 0;
    for (int i = 0; i < 10'000'000; ++i) sum += draw(engine);
    std::printf("result %.6f\n", sum / 1e7);
  };
  std::vector<double> hundred(100);
  std::iota(hundred.begin(), hundred.end(), 1);
  std::gamma_distribution gamma2(2.0);
  std::gamma_distribution gamma3(3.0);
  std::geometric_distribution failures(0.2);
  std::uniform_int_distribution index(0, 99);
  const auto beta = [&](Engine& engine) {
    const double x = gamma2(engine);
    return x / (x + gamma3(engine));
  };
  const auto geometric = [&](Engine& engine) { return 1 + failures(engine); };
  const auto empirical = [&](Engine& engine) { return hundred[index(engine)]; };

  average("Random", std::uniform_real_distribution());
  average("Is_True", std::bernoulli_distribution(0.3));
  average("Equal", std::uniform_int_distribution(1, 6));
  average("Equald", std::uniform_real_distribution(1.0, 6.0));
  average("NegExp", std::exponential_distribution(0.5));
  average("Normal", std::normal_distribution(2.0, 1.0));
  average("LogNormal",
          std::lognormal_distribution(std::log(4 / std::sqrt(5)), std::sqrt(std::log(1.25))));
  average("Erlang", std::gamma_distribution(3.0, 2.0));
  average("Gamma", std::gamma_distribution(0.5, 4.0));
  average("Beta", beta);
  average("Weibull", std::weibull_distribution(1.5, 2.0));
  average("Pareto", pareto);
  average("Triangular", triangular);
  average("Geometric", geometric);
  average("Poisson:1", std::poisson_distribution(1.0));
  average("Poisson:1000", std::poisson_distribution(1000.0));
  average("Binomial:10", std::binomial_distribution(10, 0.3));
  average("Binomial:1000", std::binomial_distribution(1000, 0.3));
  average("Discrete:4", std::discrete_distribution({1, 2, 3, 4}));
  average("Discrete:100", std::discrete_distribution(hundred.begin(), hundred.end()));
  average("Empirical", empirical);
}
