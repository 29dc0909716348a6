// samples/emergency.csim on the plain event loop. Usage: emergency DAYS ARRIVALS.csv
#include <array>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <string>

#include "event_loop.h"
#include "measures.h"

namespace {

constexpr int kLevels = 3, kCritical = 2;
constexpr std::array<double, kLevels> kMeanTreatment{0.4, 0.75, 1.25}, kMeanPatience{3, 8, 0};
constexpr std::array<int, 3> kRoster{3, 5, 5};

struct Patient {
  int level;
  double arrived, triage, treatment, patience, queued;
  std::uint64_t timeout;  // the order of its live event, or 0
};

class Department {
 public:
  explicit Department(std::vector<double> demand) : demand_(std::move(demand)) {}

  void run(double end) {
    loop_.after(0, kShift, 0);
    loop_.after(next_arrival(), kArrival);
    loop_.run(end, [this](const Event& event) {
      if (event.kind == kArrival) arrive();
      if (event.kind == kTriaged) end_triage(event.subject);
      if (event.kind == kTimeout && patients_[event.subject].timeout == event.order) {
        leave(event.subject);
      }
      if (event.kind == kTreated) end_treatment();
      if (event.kind == kShift) begin_shift(event.subject);
    });
  }

  void report() {
    nurses_.print("Nurses");
    doctors_.print("Doctors");
    rooms_.print("Rooms");
    for (int level = 0; level < kLevels; ++level) {
      wait_[level].print("Wait");
      for (const double share : {0.5, 0.9, 0.95, 0.99}) {
        std::printf("  quantile %g: %g\n", share, quantile(waits_[level], share));
      }
    }
    unseen_.print("Unseen");
    std::printf("result %.6f\n", wait_[0].mean);
  }

 private:
  enum { kArrival, kTriaged, kTimeout, kTreated, kShift };

  // Spends one exponential value on the hourly rates.
  double next_arrival() {
    double time = loop_.now;
    for (double amount = loop_.exponential(1);; time = std::floor(time) + 1) {
      const double rate = demand_[static_cast<std::size_t>(time) % demand_.size()];
      const double in_this_hour = rate * (std::floor(time) + 1 - time);
      if (amount < in_this_hour) return time + amount / rate - loop_.now;
      amount -= in_this_hour;
    }
  }

  double triage_time() {
    const double share = loop_.uniform(0, 1);
    return (share < 2.0 / 7 ? 2 + std::sqrt(14 * share) : 9 - std::sqrt(35 * (1 - share))) / 60;
  }

  void arrive() {
    if (unused_.empty()) {
      unused_.push_back(static_cast<int>(patients_.size()));
      patients_.emplace_back();
    }
    const int id = unused_.back();
    unused_.pop_back();
    Patient& patient = patients_[id];
    patient.level = loop_.draw(level_);
    patient.arrived = loop_.now;
    patient.triage = triage_time();
    patient.treatment = kMeanTreatment[patient.level] * loop_.draw(treatment_);
    patient.patience = kMeanPatience[patient.level] * loop_.uniform(0.5, 1.5);
    loop_.after(next_arrival(), kArrival);
    if (patient.level == kCritical) return join_line(id);
    nurses_.advance(loop_.now);
    ++nurses_.waiting;
    triage_line_.push_back(id);
    serve_triage();
  }

  void serve_triage() {
    if (triage_line_.empty() || !nurses_.has_room()) return;
    const Patient& patient = patients_[triage_line_.front()];
    nurses_.grant(loop_.now - patient.arrived);
    loop_.after(patient.triage, kTriaged, triage_line_.front());
    triage_line_.pop_front();
  }

  void end_triage(int id) {
    nurses_.advance(loop_.now);
    --nurses_.busy;
    serve_triage();
    join_line(id);
  }

  template <class Change>
  void change_both(Change change) {
    for (Servers* const servers : {&doctors_, &rooms_}) {
      servers->advance(loop_.now);
      change(*servers);
    }
  }

  void join_line(int id) {
    Patient& patient = patients_[id];
    patient.queued = loop_.now;
    change_both([](Servers& servers) { ++servers.waiting; });
    line_[patient.level].push_back(id);
    serve();
    if (patient.level != kCritical && !line_[patient.level].empty()) {
      patient.timeout = loop_.after(patient.patience, kTimeout, id);
    }
  }

  void serve() {
    for (int level = kCritical; level >= 0; --level) {
      while (!line_[level].empty() && doctors_.has_room() && rooms_.has_room()) {
        const Patient& patient = dismiss(line_[level].front());
        line_[level].pop_front();
        doctors_.grant(loop_.now - patient.queued);
        rooms_.grant(loop_.now - patient.queued);
        unseen_.weigh(0, 1);
        waits_[level].push_back((loop_.now - patient.arrived) * 60);
        wait_[level].weigh(waits_[level].back(), 1);
        loop_.after(patient.treatment, kTreated);
      }
    }
  }

  const Patient& dismiss(int id) {
    unused_.push_back(id);
    patients_[id].timeout = 0;
    return patients_[id];
  }

  void leave(int id) {
    std::deque<int>& line = line_[dismiss(id).level];
    line.erase(std::ranges::find(line, id));
    change_both([](Servers& servers) {
      --servers.waiting;
      ++servers.abandoned;
    });
    unseen_.weigh(1, 1);
  }

  void end_treatment() {
    change_both([](Servers& servers) { --servers.busy; });
    serve();
  }

  void begin_shift(int shift) {
    change_both([](Servers& /*servers*/) {});
    doctors_.capacity = kRoster[shift];
    loop_.after(8, kShift, (shift + 1) % 3);
    serve();
  }

  Loop loop_;
  std::vector<double> demand_;
  std::discrete_distribution<> level_{0.55, 0.35, 0.10};
  std::lognormal_distribution<> treatment_{-std::log(1.36) / 2, std::sqrt(std::log(1.36))};
  std::vector<Patient> patients_;
  std::vector<int> unused_;
  std::deque<int> triage_line_;
  std::array<std::deque<int>, kLevels> line_;
  Servers nurses_{1}, doctors_, rooms_{7};
  std::array<Welford, kLevels> wait_;
  std::array<std::vector<double>, kLevels> waits_;
  Welford unseen_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream file(argv[2]);
  std::vector<double> demand;
  std::string row;
  for (std::getline(file, row); std::getline(file, row);) {
    demand.push_back(std::atof(row.c_str() + row.find(',') + 1));
  }
  Department department(demand);
  department.run(24 * std::atof(argv[1]));
  department.report();
}
