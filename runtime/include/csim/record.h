#pragma once

// Processes, jobs, queues and resources are records in pools. A header in front of each record
// holds its serial number, which is 0 once the record has ended and is never given twice. A pool
// keeps its memory as long as the simulation lives, so a reference can always compare its own copy
// of the number with the header's, however often the memory has been reused.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <type_traits>
#include <typeindex>
#include <utility>
#include <vector>

#include "csim/error.h"
#include "csim/layer.h"

namespace csim {

class Pool;

struct RecordHeader {
  std::uint64_t serial;
  Pool* pool;

  // "Server#2" or "job#17".
  std::string name() const;
};

// The first base of everything that lives in a pool. A model's code stands inside classes derived
// from it, so they keep their member names few and unusual.
class Pooled {
 public:
  Pooled() = default;
  Pooled(const Pooled&) = delete;
  Pooled& operator=(const Pooled&) = delete;

  RecordHeader& record_header() const {
    return *(reinterpret_cast<RecordHeader*>(const_cast<Pooled*>(this)) - 1);
  }
};

class Pool : public Layer {
 public:
  ~Pool() override;

  const Pool* as_pool() const final { return this; }
  Simulation& simulation() const { return simulation_; }
  std::string name_of(std::uint64_t serial) const;
  const char* noun() const { return noun_; }
  // How a message says that a record is no more.
  virtual const char* ending() const { return "been disposed of"; }
  virtual bool holds_processes() const { return false; }
  const void* type_tag() const { return type_tag_; }
  std::vector<Pooled*> living() const;

  // Runs the destructor of a record whose type the caller does not know, and takes it back.
  void destroy(Pooled& record) {
    if (destructor_ != nullptr) [[unlikely]] {
      return destruct_and_recycle(record);
    }
    recycle(record.record_header());
  }
  void recycle(RecordHeader& header) {
    header.serial = 0;
    free_ = new (&header + 1) Vacancy{free_};
  }

 protected:
  using Destructor = void (*)(Pooled&);

  Pool(Simulation& simulation, const char* noun, const void* type_tag, std::size_t size,
       std::size_t alignment, Destructor destructor);

  template <class T>
  static constexpr Destructor destructor_of() {
    if constexpr (std::is_trivially_destructible_v<T>) return nullptr;
    return [](Pooled& record) { static_cast<T&>(record).~T(); };
  }

  // The header is valid first, so that T's constructor may hand out references to itself.
  template <class T, class... Arguments>
  T& construct(Arguments&&... arguments) {
    if (free_ == nullptr) [[unlikely]] {
      grow();
    }
    void* const storage = std::exchange(free_, free_->next);
    RecordHeader& header = *(static_cast<RecordHeader*>(storage) - 1);
    header.serial = ++made_;
    try {
      return *new (storage) T(std::forward<Arguments>(arguments)...);
    } catch (...) {
      recycle(header);
      throw;
    }
  }

 private:
  struct Vacancy {
    Vacancy* next;
  };
  struct Block {
    std::byte* memory;
    std::size_t bytes;
    std::size_t used;  // records that have a header
  };

  void grow();
  void destruct_and_recycle(Pooled& record) noexcept;
  RecordHeader* header_at(const Block& block, std::size_t index) const;

  Vacancy* free_ = nullptr;
  std::uint64_t made_ = 0;
  Destructor destructor_;
  Simulation& simulation_;
  const char* noun_;
  const void* type_tag_;
  std::size_t lead_;  // from a slot's start to its record
  std::size_t stride_;
  std::vector<Block> blocks_;
};

// The pool of one type of record, which says what to call it in `T::kNoun`.
template <class T>
class PoolOf : public Pool {
 public:
  explicit PoolOf(Simulation& simulation)
      : Pool(simulation, T::kNoun, &kTypeTag<T>, sizeof(T), alignof(T), destructor_of<T>()) {}

  template <class... Arguments>
  T& make(Arguments&&... arguments) {
    return construct<T>(std::forward<Arguments>(arguments)...);
  }
};

// What all references share, so that those of different types compare.
class AnyRef {
 public:
  constexpr AnyRef() = default;
  constexpr AnyRef(std::nullptr_t) {}
  explicit AnyRef(Pooled& record) : record_(&record), serial_(record.record_header().serial) {}

  // Neither Null nor ended.
  bool alive() const { return record_ != nullptr && record_->record_header().serial == serial_; }
  // Counts the records of one type from 1. It is 0 for Null.
  std::uint64_t serial() const { return serial_; }
  explicit operator bool() const { return record_ != nullptr; }

  friend bool operator==(const AnyRef& a, const AnyRef& b) {
    return a.record_ == b.record_ && a.serial_ == b.serial_;
  }
  friend bool operator==(const AnyRef& a, std::nullptr_t) { return a.record_ == nullptr; }
  // By age, not by address, so that a map of references has the same order in every run.
  friend std::strong_ordering operator<=>(const AnyRef& a, const AnyRef& b) {
    if (a.serial_ != b.serial_ || a.record_ == b.record_) return a.serial_ <=> b.serial_;
    return compare_types(*a.record_, *b.record_);
  }

 protected:
  [[gnu::always_inline]] Pooled& checked() const {
    if (!alive()) [[unlikely]] {
      fail_dead(record_, serial_);
    }
    return *record_;
  }
  void check_type(const void* type_tag) const {
    if (record_ != nullptr && record_->record_header().pool->type_tag() != type_tag) {
      fail_type(record_, serial_);
    }
  }

 private:
  [[noreturn, gnu::cold]] static void fail_dead(const Pooled* record, std::uint64_t serial);
  [[noreturn, gnu::cold]] static void fail_type(const Pooled* record, std::uint64_t serial);
  static std::strong_ordering compare_types(const Pooled& a, const Pooled& b);

  Pooled* record_ = nullptr;
  std::uint64_t serial_ = 0;
};

// Specialise this for a type whose references must convert while it is still incomplete. `Type` is
// its base; `Whole`, if given, is the derived type that its records really have.
template <class T>
struct RecordBase;

template <class T, class Base>
constexpr bool derives_from() {
  if constexpr (requires { typename RecordBase<T>::Type; }) {
    return std::is_same_v<typename RecordBase<T>::Type, Base>;
  } else {
    return !std::is_same_v<T, Base> && std::is_convertible_v<T*, Base*>;
  }
}

// A checked reference to a record. T may be incomplete until `->` or `*` is used.
template <class T>
class Ref : public AnyRef {
 public:
  constexpr Ref() = default;
  constexpr Ref(std::nullptr_t) {}
  explicit Ref(T& record) : AnyRef(static_cast<Pooled&>(record)) {}

  // Widens, as from a Server to any process.
  template <class Derived>
    requires(derives_from<Derived, T>())
  Ref(const Ref<Derived>& other) : AnyRef(other) {}
  // Narrows, checked. Null stays Null.
  template <class Base>
    requires(derives_from<T, Base>())
  explicit Ref(const Ref<Base>& other) : AnyRef(other) {
    if constexpr (requires { typename RecordBase<T>::Whole; }) {
      check_type(&kTypeTag<typename RecordBase<T>::Whole>);
    } else {
      check_type(&kTypeTag<T>);
    }
  }

  // From a record, or null, that the caller knows to be a T.
  static Ref trusted(Pooled* record) { return record == nullptr ? Ref() : Ref(*record, 0); }

  T& operator*() const { return static_cast<T&>(checked()); }
  T* operator->() const { return &**this; }

 private:
  Ref(Pooled& record, int /*trusted*/) : AnyRef(record) {}
};

// A reference to something that lives as long as its simulation. Only Null needs a check.
template <class T>
class Handle {
 public:
  constexpr Handle() = default;
  constexpr Handle(std::nullptr_t) {}
  explicit Handle(T& object) : object_(&object) {}
  template <class Derived>
    requires std::is_convertible_v<Derived*, T*>
  Handle(const Handle<Derived>& other) : object_(other.get()) {}

  T& operator*() const {
    if (object_ == nullptr) [[unlikely]] {
      fail("null-reference", "a Null reference is used");
    }
    return *object_;
  }
  T* operator->() const { return &**this; }
  T* get() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  friend bool operator==(const Handle&, const Handle&) = default;

 private:
  T* object_ = nullptr;
};

}  // namespace csim

template <class T>
struct std::hash<csim::Ref<T>> {  // NOLINT(bugprone-std-namespace-modification): it is allowed
  std::size_t operator()(const csim::Ref<T>& reference) const { return reference.serial(); }
};
