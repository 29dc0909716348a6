#pragma once

#include "csim/event.h"

namespace csim {

// Events that are due now. It mostly holds one or none, and then writes to no neighbour. So it has
// no sentinel, and its first event's backward link is not kept.
class ReadyList {
 public:
  bool empty() const { return first_ == nullptr; }
  Event* first() const { return first_; }
  Event& back() const { return *last_; }
  static Event* after(const Event& event) { return static_cast<Event*>(event.next_link); }

  void push_front(Event& event) {
    event.home = Event::Home::kReady;
    event.next_link = first_;
    if (empty()) [[likely]] {
      last_ = &event;
    } else {
      first_->previous_link = &event;
    }
    first_ = &event;
  }
  void push_back(Event& event) {
    if (empty()) [[likely]] {
      return push_front(event);
    }
    event.home = Event::Home::kReady;
    event.next_link = nullptr;
    event.previous_link = last_;
    last_->next_link = &event;
    last_ = &event;
  }
  Event& pop_front() {
    Event& event = *first_;
    first_ = after(event);
    return event;
  }
  void remove(Event& event) {
    if (&event == first_) {
      pop_front();
    } else if (&event == last_) {
      last_ = &event.previous();
      last_->next_link = nullptr;
    } else {
      event.unlink();
    }
  }

 private:
  Event* first_ = nullptr;
  Event* last_ = nullptr;  // stale while the list is empty
};

}  // namespace csim
