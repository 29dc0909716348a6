#pragma once

// How generated code keeps a local across a wait. The local lives in a slot of its process, and a
// Scope on the stack ends its life when its block is left in any way but by waiting.

#include <new>
#include <type_traits>
#include <utility>

#include "csim/lang/core.h"
#include "csim/lang/open_streams.h"

namespace csim::lang {

// Has a destructor to call even if T is an array.
template <class T>
struct Box {
  std::remove_cv_t<T> value;
};

// Room for a T. Fill it with `slot.hold(::new (slot.vacate()) T(...))`, so that the initialiser is
// the model's own and nothing is copied.
template <class T, bool = std::is_trivially_destructible_v<T>>
class Slot {
 public:
  Slot() {}  // NOLINT(modernize-use-equals-default): the value is not made yet

  void* vacate() { return &value_; }
  void hold(const volatile void* /*made*/) {}
  void reset() {}
  T& operator*() { return value_; }

 private:
  union {
    std::remove_cv_t<T> value_;
  };
};

template <class T>
class Slot<T, false> {
 public:
  Slot() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot() { reset(); }

  void* vacate() {
    reset();
    return &box_;
  }
  void hold(const volatile void* /*made*/) {
    is_held_ = true;
    if constexpr (kHasStream) stream_ = Owned(new OpenStream(box_.value));
  }
  void reset() {
    if constexpr (kHasStream) stream_ = {};
    if (std::exchange(is_held_, false)) box_.~Box();
  }
  T& operator*() { return box_.value; }

 private:
  static constexpr bool kHasStream = kIsStream<T> || kOwnsStream<T>;

  union {
    Box<T> box_;
  };
  bool is_held_ = false;
  [[no_unique_address]] std::conditional_t<kHasStream, Owned<OpenStream>, std::false_type> stream_;
};

// `resume` is 0 unless the step is being left for a wait.
template <class S>
class Scope {
 public:
  Scope(S& slot, const ProcessState& resume) : slot_(slot), resume_(resume) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    if (resume_ == 0) slot_.reset();
  }

 private:
  S& slot_;
  const ProcessState& resume_;
};

// A parameter as a field. What is passed by const reference is copied, since it may not last.
template <class T>
using Field = std::conditional_t<std::is_lvalue_reference_v<T> &&
                                     !std::is_const_v<std::remove_reference_t<T>>,
                                 T, std::decay_t<T>>;

// A routine's parameter of type `const T&`. It refers to a variable, and keeps a temporary alive.
template <class T>
class Borrowed {
 public:
  using Value = T;

  Borrowed(const T& variable) : variable_(&variable) {}
  template <class Source = T>
    requires(std::is_convertible_v<Source, T> &&
             !(std::is_lvalue_reference_v<Source> &&
               std::is_convertible_v<std::remove_reference_t<Source>*, const T*>))
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it is constrained
  Borrowed(Source&& source = T()) {
    temporary_.hold(::new (temporary_.vacate()) T(std::forward<Source>(source)));
  }
  Borrowed(Borrowed&& other) noexcept : variable_(other.variable_) {
    if constexpr (std::is_move_constructible_v<T>) {
      if (variable_ == nullptr)
        temporary_.hold(::new (temporary_.vacate()) T(std::move(*other.temporary_)));
    }
  }

  const T& operator*() { return variable_ != nullptr ? *variable_ : *temporary_; }

 private:
  const T* variable_ = nullptr;
  Slot<T> temporary_;
};

// How a call of a routine has come back. kPaused is a Delay inside it; the last four end the phase.
enum class Outcome { kReturned, kWaiting, kPaused, kDelayed, kPassivated, kScheduled, kTerminated };

// Where a step goes on, noted while its scopes are being left.
struct Ending {
  ProcessState next = 0;
  double delay = 0;
  ProcessType scheduler;
};

// Ends the frame of a routine that has returned, and passes its result on.
template <class Frame, bool kTrivial>
auto take_result(Slot<Frame, kTrivial>& call) {
  const ProcessState not_waiting = 0;
  const Scope scope(call, not_waiting);
  if constexpr (requires { (*call).csim_result; }) return std::move(*(*call).csim_result);
}

// The labels of the process type that a reference has.
template <class Reference>
struct LabelsOf {
  static_assert(sizeof(Reference) == 0, "Interrupt needs a reference of a named process type");
};
template <class T>
  requires requires { typename RecordBase<T>::Labels; }
struct LabelsOf<Ref<T>> : RecordBase<T>::Labels {};

[[noreturn, gnu::cold]] inline void fail_label(const char* process, long label) {
  fail("no-such-phase", std::string(process) + " has no phase " + std::to_string(label));
}

}  // namespace csim::lang
