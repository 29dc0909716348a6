#pragma once

#include <span>
#include <vector>

#include "csim/reads.h"
#include "csim/simulation.h"

namespace csim {

// A step function of time. Before its first point it is 0 or, if it repeats, its last value.
class Calendar final : public Alarm {
 public:
  struct Point {
    template <class Time, class Number>
    Point(const Time& at, const Number& level)
        : time(static_cast<double>(at)), value(static_cast<double>(level)) {}

    double time;
    double value;
  };

  // Something that changes with a calendar.
  class Follower : public Link {
   public:
    // Every calendar that changes at one time calls change_to() before any calls settle().
    virtual void change_to(double value) = 0;
    virtual void settle() = 0;
    // Whether a change could let somebody go on.
    virtual bool awaits_change() const = 0;

   protected:
    ~Follower() = default;
  };

  // Lives as long as the simulation. A `period` of kNever means that it does not repeat.
  static Calendar& make(Simulation& simulation, std::vector<Point> points, double period = kNever);

  double value() const {
    note_read();
    return value_;
  }
  // The condition that is being tested, if one is, depends on the calendar.
  void note_read() const { watched_.note_read(); }
  std::span<const Point> points() const { return points_; }
  // The highest value that a change still to come will set, and at least 0.
  double highest_ahead() const { return highest_from_[period_ < kNever ? 0 : next_]; }
  // With the calendar as a rate: the delay in which its integral from now reaches `amount`.
  double delay_until(double amount) const;

  void add_follower(Follower& follower) { followers_.push_back(follower); }
  void remove_follower(Follower& follower) {
    if (unsettled_ == &follower) unsettled_ = followers_.after(follower);
    follower.unlink();
  }

  void ring() override;
  bool awaited() override;

 private:
  Calendar(Simulation& simulation, std::vector<Point> points, double period);

  double change_time() const;
  double delay_beyond_change(double amount, double to_change) const;
  void pass_change();
  void set_alarm();

  Simulation& simulation_;
  std::vector<Point> points_;
  std::vector<double> areas_;  // from the first point to each other, and to the next period's
  std::vector<double> highest_from_;  // of each point and those behind it, and then 0
  double period_;
  double lowest_;
  double value_;
  std::size_t next_ = 0;  // the next change is this point of period number `cycle_`
  double cycle_ = 0;
  bool is_settling_ = false;
  Watched watched_;
  List<Follower> followers_;
  Follower* unsettled_ = nullptr;  // the next to settle
};

}  // namespace csim
