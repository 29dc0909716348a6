#pragma once

#include "csim/interrupts.h"
#include "csim/lang/core.h"

namespace csim::lang {

inline void interrupt(const ProcessType& process, ProcessState next) {
  if (Process* const living = unless_ended(process)) layer<Interrupts>().interrupt(*living, next);
}
inline void Suspend(const ProcessType& process) {
  if (Process* const living = unless_ended(process)) layer<Interrupts>().suspend(*living);
}
inline void Resume(const ProcessType& process) {
  if (Process* const living = unless_ended(process)) layer<Interrupts>().resume(*living);
}
inline double Remaining() { return Interrupts::remaining(simulation.caller("Remaining")); }

}  // namespace csim::lang
