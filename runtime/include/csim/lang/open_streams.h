#pragma once

// A process that outlives `main` is not ended, so its destructors do not run. What it has written
// to a file stream must reach the file all the same.

#include "csim/list.h"

namespace csim::lang {

template <class T>
inline constexpr bool kIsStream = requires(T& stream) { stream.rdbuf()->pubsync(); };
template <class T>
inline constexpr bool kOwnsStream = requires(T& owner) { owner.get()->rdbuf()->pubsync(); };

// Stands beside a field or saved local for as long as that lives.
class OpenStream : public Link {
 public:
  // Does nothing unless `variable` is a stream or owns one.
  template <class T>
  explicit OpenStream(T& variable) : Link{this, this}, variable_(&variable) {
    if constexpr (kIsStream<T>) {
      enlist([](void* stream) { static_cast<T*>(stream)->rdbuf()->pubsync(); });
    } else if constexpr (kOwnsStream<T>) {
      enlist([](void* pointer) {
        if (auto* const stream = static_cast<T*>(pointer)->get()) stream->rdbuf()->pubsync();
      });
    }
  }
  OpenStream(const OpenStream&) = delete;
  OpenStream& operator=(const OpenStream&) = delete;
  ~OpenStream() { unlink(); }

 private:
  friend struct OpenStreams;

  void enlist(void (*flush)(void*));

  void* variable_;
  void (*flush_)(void*) = nullptr;
};

}  // namespace csim::lang
