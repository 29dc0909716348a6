#pragma once

// Any process can be a scheduler: it keeps a list of clients, which wait until it lets them go on.

#include "csim/simulation.h"

namespace csim {

// A client's place in its scheduler's list. It outlasts a client that is killed or interrupted.
class ScheduleEntry final : public Tie, public Pooled {
 public:
  static constexpr const char* kNoun = "schedule entry";

  ScheduleEntry(Process& client, double work)
      : Tie(&kTypeTag<ScheduleEntry>), Time(work), client_(&client) {}

  bool withdraw(Process& process, Withdrawal why) override;
  void end(Process& process) override;

  Process* client() const { return client_; }  // null if it has been killed or interrupted

  double Time;  // the work left, which the scheduler counts down
  const Ref<ScheduleEntry>& next = next_;

 private:
  friend class ScheduleList;

  // Unties the client and returns it, or null if it has left already.
  Process* release();

  Ref<ScheduleEntry> next_;
  Process* client_;
};

// Tied to a scheduler from its first client on. If it ends, its clients go on waiting.
class ScheduleList final : public Tie, public Pooled {
 public:
  static constexpr const char* kNoun = "schedule";

  ScheduleList() : Tie(&kTypeTag<ScheduleList>) {}

  void end(Process& process) override;

 private:
  friend class Schedulers;

  void append(ScheduleEntry& entry) {
    if (last_ == nullptr) {
      first_ = &entry;
    } else {
      last_->next_ = Ref<ScheduleEntry>(entry);
    }
    last_ = &entry;
  }
  ScheduleEntry& take_first() {
    ScheduleEntry& entry = *first_;
    if (last_ == &entry) {
      first_ = last_ = nullptr;
    } else {
      first_ = &*entry.next_;
      entry.next_ = nullptr;
    }
    return entry;
  }
  Process* drop_first();

  ScheduleEntry* first_ = nullptr;
  ScheduleEntry* last_ = nullptr;
};

class Schedulers : public Layer {
 public:
  explicit Schedulers(Simulation& simulation);

  // Ends the client's step, appends it to the scheduler's list and activates the scheduler.
  void submit(Process& client, ProcessState next, Process& scheduler, double work);
  // Drops the first entry. Its client goes directly behind the running process.
  void deschedule(Process& scheduler);
  // Moves the first entry, if there is one, to the back.
  static void rotate(Process& scheduler) {
    auto* const list = scheduler.find_tie<ScheduleList>();
    if (list != nullptr && list->first_ != list->last_) list->append(list->take_first());
  }

  static Ref<ScheduleEntry> first(const Process& scheduler) {
    const auto* const list = scheduler.find_tie<ScheduleList>();
    return Ref<ScheduleEntry>::trusted(list == nullptr ? nullptr : list->first_);
  }
  static Ref<ScheduleEntry> last(const Process& scheduler) {
    const auto* const list = scheduler.find_tie<ScheduleList>();
    return Ref<ScheduleEntry>::trusted(list == nullptr ? nullptr : list->last_);
  }

 private:
  Simulation& simulation_;
  PoolOf<ScheduleEntry>& entries_;
  PoolOf<ScheduleList>& lists_;
};

}  // namespace csim
