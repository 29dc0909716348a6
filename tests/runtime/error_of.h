#pragma once

#include <string>

#include "csim/error.h"

// "name: message" of the error that `action` throws, or "no error".
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const csim::Error& error) {
    return error.name() + ": " + error.message();
  }
  return "no error";
}
