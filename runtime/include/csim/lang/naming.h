#pragma once

// Names moments, queues and resources after what they are first assigned to. The compiler knows no
// types, so it passes on whatever may be new; anything that cannot have a name is left alone.

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "csim/lang/core.h"

namespace csim::lang {

template <class Key>
std::string key_text(const Key& key) {
  if constexpr (std::is_same_v<Key, char>) {
    return std::string(1, key);
  } else if constexpr (std::is_convertible_v<Key, std::string_view>) {
    return std::string(std::string_view(key));
  } else if constexpr (std::is_arithmetic_v<Key> || std::is_enum_v<Key>) {
    return std::to_string(static_cast<long long>(key));
  } else {
    return "?";
  }
}

// Its namespace lets a call find the `name_once` of each layer, whichever header came first.
struct NameText : std::string {};

template <class T>
concept HasNameFunction =
    requires(const T& object, const NameText& text) { name_once(object, text); };
template <class T>
concept HasNameMember =
    requires(const T& object, const NameText& text) { object->name_once(text); };

// The compiler gives the model's own classes this function.
template <class T>
concept HasNamedMembers =
    requires(const T& object, const std::string& text) { csim_name_members(object, text); };

// Whether T can have a name, or holds what can: as a class, an array, a container or a unique_ptr.
template <class T>
constexpr bool holds_nameable() {
  if constexpr (HasNameFunction<T> || HasNameMember<T> || HasNamedMembers<T>) {
    return true;
  } else if constexpr (requires { typename T::deleter_type; }) {
    return HasNamedMembers<typename T::element_type>;
  } else if constexpr (std::is_array_v<T>) {
    return holds_nameable<std::remove_extent_t<T>>();
  } else if constexpr (requires { typename T::mapped_type; }) {
    return holds_nameable<typename T::mapped_type>();
  } else if constexpr (requires(const T& range) {
                         typename T::value_type;
                         range.size();
                         range.begin();
                       }) {
    if constexpr (!std::is_same_v<typename T::value_type, T>)
      return holds_nameable<typename T::value_type>();
  }
  return false;
}

// The result only lets the call stand at namespace scope.
template <class T>
bool give_name(const T& object, std::string_view name) {
  if constexpr (HasNameFunction<T>) {
    name_once(object, NameText{std::string(name)});
  } else if constexpr (HasNameMember<T>) {
    if (object) object->name_once(name);
  } else if constexpr (HasNamedMembers<T>) {
    csim_name_members(object, std::string(name));
  } else if constexpr (std::is_pointer_v<T>
                           ? HasNamedMembers<std::remove_pointer_t<T>>
                           : holds_nameable<T>() && requires { typename T::deleter_type; }) {
    if (object) give_name(*object, name);
  } else if constexpr (holds_nameable<T>()) {
    long index = 0;
    for (const auto& element : object) {
      if constexpr (requires { typename T::mapped_type; }) {
        give_name(element.second, std::string(name) + "[" + key_text(element.first) + "]");
      } else {
        give_name(element, std::string(name) + "[" + std::to_string(index++) + "]");
      }
    }
  }
  return true;
}

// "Server#2.Busy".
template <class T>
void give_field_name(const T& field, const Process& owner, const char* name) {
  if constexpr (holds_nameable<T>()) give_name(field, owner.process_name() + "." + name);
}

template <class T>
T named(T object, const char* name) {
  give_name(object, name);
  return object;
}

// The name of an assignment's target, put together while the target is evaluated.
class Name {
 public:
  explicit Name(std::string start) : text_(std::move(start)) {}

  // `behind` is the target's text up to the next index or arrow.
  template <class Key>
  Key&& index(Key&& key, const char* behind) {
    text_ += "[" + key_text<std::decay_t<Key>>(key) + "]" + behind;
    return std::forward<Key>(key);
  }
  // What stands before an arrow. A process has a name of its own.
  template <class Pointer>
  Pointer&& owner(Pointer&& pointer, const char* behind) {
    if constexpr (std::is_convertible_v<Pointer, ProcessType>)
      text_ = ProcessType(pointer)->process_name();
    text_ += behind;
    return std::forward<Pointer>(pointer);
  }

  template <class T>
  void give(const T& object) const {
    give_name(object, text_);
  }
  template <class Container>
  void give_last(const Container& container) const {
    if constexpr (holds_nameable<Container>()) {
      give_name(container.back(), text_ + "[" + std::to_string(container.size() - 1) + "]");
    }
  }

 private:
  std::string text_;
};

}  // namespace csim::lang
