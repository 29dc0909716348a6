#pragma once

#include "csim/calendar.h"
#include "csim/lang/core.h"
#include "csim/stream.h"

namespace csim::lang {

using CalendarType = Handle<Calendar>;

inline CalendarType NewCalendar(std::vector<Calendar::Point> points, double period = kNever) {
  return CalendarType(Calendar::make(simulation, std::move(points), period));
}

// Each of the two may be any range of numbers, or a list in braces.
template <class Times = std::initializer_list<double>, class Values = std::initializer_list<double>>
  requires requires(const Times& times, const Values& values) {
    static_cast<double>(*std::begin(times));
    static_cast<double>(*std::begin(values));
  }
CalendarType NewCalendar(const Times& times, const Values& values, double period = kNever) {
  if (std::size(times) != std::size(values)) {
    fail("bad-calendar", "a calendar has " + std::to_string(std::size(times)) + " times but " +
                             std::to_string(std::size(values)) + " values");
  }
  std::vector<Calendar::Point> points;
  auto value = std::begin(values);
  for (const auto& time : times) points.emplace_back(time, *value++);
  return NewCalendar(std::move(points), period);
}

inline double Value(const CalendarType& calendar) { return calendar->value(); }
inline double NextArrival(Stream& at, const CalendarType& calendar) {
  return calendar->delay_until(at.exponential());
}

}  // namespace csim::lang
