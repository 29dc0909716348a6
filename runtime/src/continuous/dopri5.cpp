#include "csim/dopri5.h"

#include <array>

#include "continuous/method.h"

namespace csim {
namespace {

// For a system whose rates are called.
struct CalledStages {
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i < state.size(); ++i) visit(i);
  }
  void evaluate(double time, int stage) { (*system)(state, rates[stage], time); }

  const System* system = nullptr;
  Values state;
  std::array<Values, Dopri5::kStages> rates;
};

class Dopri5Method final : public Method {
 public:
  int error_order() const override { return 5; }
  void restart(std::size_t size) override {
    if (size == humps_.size()) return;
    humps_.resize(size);
    stages_.state.resize(size);
    for (Values& rates : stages_.rates) rates.resize(size);
  }
  void step(const System& system, const Point& from, Point& to, Values& error) override {
    const StepData data{from.time,       to.time,         from.state.data(), from.rates.data(),
                        to.state.data(), to.rates.data(), error.data(),      humps_.data()};
    system.has_inlined_step() ? system.take_inlined_step(data) : step_by_calls(system, data);
  }
  void fit(const Point& from, const Point& to, std::vector<Curve>& curves) override {
    for (std::size_t i = 0; i < humps_.size(); ++i) {
      curves[i] = cubic_through(from, to, i);
      curves[i].hump = humps_[i];
    }
  }

 private:
  [[gnu::noinline, gnu::flatten]] void step_by_calls(const System& system, const StepData& data) {
    stages_.system = &system;
    Dopri5::step(stages_, data);
  }

  CalledStages stages_;
  Values humps_;
};

}  // namespace

std::unique_ptr<Method> make_dopri5() { return std::make_unique<Dopri5Method>(); }

}  // namespace csim
