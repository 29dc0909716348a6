#pragma once

// Units that processes hold, and the line for them. Whatever may let the first in line fit (a
// release, a withdrawal, a change of capacity, a new first) ends with serve(), so between two
// calls the first in line never fits. Units change hands in serve() itself, and the process wakes
// later; thus no newcomer can slip in between.

#include <span>
#include <string>
#include <vector>

#include "csim/calendar.h"
#include "csim/claim.h"
#include "csim/reads.h"
#include "csim/statistics.h"

namespace csim {

class Resources;

enum class Discipline { kPatient, kPreemptive };

// Watches all resources, and changes nothing in them.
class ResourceObserver {
 public:
  virtual void asked(Claim& claim) = 0;
  // Its line or its holders are about to change.
  virtual void changing(Resource& resource) = 0;

 protected:
  ~ResourceObserver() = default;
};

// Reports `utilization`, `queue`, `wait`, `abandoned` and `waiting`.
class ResourceStatistics final : public Statistic {
 public:
  explicit ResourceStatistics(Resource& resource);

  double utilization(double now) const;
  void clear(double now) override;
  void report(Results& readings, double now) const override;

 private:
  friend class Resource;
  friend struct Claim;

  // Each is a level integrated over time.
  struct Areas {
    double busy = 0;
    double offered = 0;
    double queued = 0;
  };

  Areas areas_at(double now) const;
  void catch_up(double now);

  const Resource& resource_;
  double since_;
  Areas areas_;
  double waited_ = 0;
  double grants_ = 0;
  double abandoned_ = 0;
  double cleared_at_;
  Level charted_line_;  // fed only if the run keeps histories
  bool is_charted_;
};

class Resource final : public Pooled, private Calendar::Follower {
 public:
  static constexpr const char* kNoun = "resource";

  // Use Resources::make.
  Resource(Resources& layer, int capacity, Calendar* calendar, Discipline discipline);
  ~Resource();

  // Returns false if the running process has the units at once. Else its step has ended.
  bool acquire(Process& process, ProcessState next, const Request& request = {});
  void release_all(Process& process);
  void release(Process& process, Units units);
  void set_capacity(Units capacity);
  // Ends a resource that nobody holds or waits for.
  void dispose();

  int capacity() const { return read_room(capacity_); }
  int in_use() const { return read(in_use_); }
  int waiting() const { return read(waiting_); }
  int available() const { return read_room(waiting_ > 0 || !fits(0) ? 0 : capacity_ - in_use_); }
  int held_by(const Process& process) const;
  ResourceStatistics& statistics() { return statistics_; }
  std::string name() const;

 private:
  friend struct Claim;
  friend class Deadlocks;
  friend class Resources;
  friend class ResourceStatistics;

  int read(int value) const {
    watched_.note_read();
    return value;
  }
  // A condition that sees less room than a shift to come will bring waits for the calendar too.
  int read_room(int value) const {
    if (calendar_ != nullptr && capacity_ < calendar_->highest_ahead()) calendar_->note_read();
    return read(value);
  }
  bool fits(int units) const { return units <= capacity_ - in_use_; }
  Claim* holding_of(const Process& process) const;
  Claim& required_holding(const Process& process) const;
  void before_change();
  void enter_line(Claim& claim);
  void leave_line(Claim& claim);
  void chart_line();
  void hold(Claim& claim, int unwoken);
  void take_back(Claim& claim, int units);
  void give_up(Claim& claim);
  void serve();
  void grant(Claim& claim);
  bool evict_for(Claim& claim);
  std::vector<Claim*>& victims_for(const Claim& claim);
  int highest_capacity() const;

  void change_to(double value) override;
  void settle() override { serve(); }
  bool awaits_change() const override;

  Resources& layer_;
  const double& now_;
  int capacity_;
  int in_use_ = 0;
  int waiting_ = 0;
  bool is_preemptive_;
  ClaimLine line_;
  Watched watched_;
  ResourceStatistics statistics_;
  ClaimLine holders_;  // only if it is preemptive
  Calendar* calendar_;
};

// A unit in overtime counts as offered.
inline ResourceStatistics::Areas ResourceStatistics::areas_at(double now) const {
  const double span = now - since_;
  const int busy = resource_.in_use_;
  const int offered = busy > resource_.capacity_ ? busy : resource_.capacity_;
  return {areas_.busy + span * busy, areas_.offered + span * offered,
          areas_.queued + span * resource_.waiting_};
}

inline void ResourceStatistics::catch_up(double now) {
  areas_ = areas_at(now);
  since_ = now;
}

class Resources : public Layer {
 public:
  explicit Resources(Simulation& simulation);

  Ref<Resource> make(Units capacity, Discipline discipline = Discipline::kPatient);
  Ref<Resource> make(Calendar& capacity, Discipline discipline = Discipline::kPatient);
  // As Resource::acquire, for one unit of each, all at once.
  bool acquire_all(Process& process, ProcessState next, std::span<const Ref<Resource>> resources,
                   const Request& request = {});

  void set_observer(ResourceObserver& observer) { observer_ = &observer; }

  void ran_dry() override;
  void add_warnings(std::vector<std::string>& warnings) const override;

 private:
  friend struct Claim;
  friend class Resource;
  friend class ResourceStatistics;

  Claim& new_claim(Resource& resource, Process& process, const Request& request);
  void drop(Claim& claim);
  bool serve_or_block(Claim& claim, ProcessState next);
  bool grant_jointly(Claim& claim);
  void wake(Process& process, Claim::Stage stage);
  void serve_pending();

  Simulation& simulation_;
  PoolOf<Claim>& claims_;
  PoolOf<Resource>& resources_;
  ResourceObserver* observer_ = nullptr;
  std::uint64_t arrivals_ = 0;
  Process* asker_ = nullptr;  // the running process, while its request is neither granted nor left
  std::vector<Ref<Resource>> pending_;  // lines to serve, in a loop rather than by recursion
  bool is_serving_pending_ = false;
  std::vector<Claim*> victims_;
};

}  // namespace csim
