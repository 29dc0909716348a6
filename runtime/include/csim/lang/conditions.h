#pragma once

#include <type_traits>

#include "csim/conditions.h"
#include "csim/lang/core.h"

namespace csim::lang {

inline Conditions& conditions() { return layer<Conditions>(); }

// Spares reads(), which every step calls, a test. Call it first.
inline void prepare_conditions() { layer<Reads>(); }
inline const Reads& reads() { return *known_layer<Reads>; }

// The queue's length, for a condition that is not polled.
inline int watched_length(Queue& queue) {
  if (reads().reading != 0) conditions().note_length_read(queue);
  return queue.length();
}

inline void wait_for(Process& process, ProcessState next, Condition& condition,
                     Condition::Test test, void* locals) {
  conditions().wait(process, next, condition, test, locals);
}
inline bool await_in(Process& process, ProcessState next, const QueueType& queue) {
  return conditions().await_job(process, next, queue_at(queue));
}
inline JobType seize_awaited() { return JobType::trusted(&conditions().seize_awaited()); }

// A field of `record` is about to be written, which the `readers` may read through any reference.
template <class T, class... Readers>
void note_write(T& record, Readers&... readers) {
  (readers.touch(), ...);
  if constexpr (std::is_base_of_v<Process, T>) Conditions::touch(record);
}
template <class T, class... Readers>
T& written(T& global, Readers&... readers) {
  (readers.touch(), ...);
  return global;
}

// The two sides of a comparison as numbers. If it holds, it holds for them at least as an equality.
template <class Own, class Shared>
Condition::Sides sides(const Own& own, const Shared& shared) {
  if constexpr (std::is_base_of_v<AnyRef, Own> && std::is_base_of_v<AnyRef, Shared>) {
    return {static_cast<double>(own.serial()), static_cast<double>(shared.serial())};
  } else if constexpr ((std::is_arithmetic_v<Own> && std::is_arithmetic_v<Shared>) ||
                       (std::is_enum_v<Own> && std::is_same_v<Own, Shared>)) {
    using Common = std::common_type_t<Own, Shared>;
    return {static_cast<double>(static_cast<Common>(own)),
            static_cast<double>(static_cast<Common>(shared))};
  } else {
    return {0, 0};
  }
}

template <class T>
inline constexpr bool kIsHandle = false;
template <class T>
inline constexpr bool kIsHandle<Handle<T>> = true;

// The bytes that a global had at the last look. `Depth` subscripts follow it in the condition.
// Where the bytes would not tell, or would take longer to compare than a test, it always differs.
template <class Declared, std::size_t Depth>
class Copy {
 public:
  using Type = std::remove_reference_t<Declared>;

  bool differs_from(const Type& global) {
    if constexpr (kIsTelling) {
      if (__builtin_memcmp(bytes_, &global, sizeof(Type)) == 0) return false;
      __builtin_memcpy(bytes_, &global, sizeof(Type));
    }
    return true;
  }

 private:
  using Element = std::remove_cv_t<std::remove_all_extents_t<Type>>;

  static constexpr std::size_t kMostBytes = 256;
  static constexpr bool kIsTelling =
      std::rank_v<Type> == Depth && sizeof(Type) <= kMostBytes && !std::is_volatile_v<Type> &&
      (std::is_scalar_v<Element> || std::is_base_of_v<AnyRef, Element> || kIsHandle<Element>);

  unsigned char bytes_[kIsTelling ? sizeof(Type) : 1];
};

}  // namespace csim::lang
