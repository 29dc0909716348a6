#pragma once

#include "csim/lang/core.h"
#include "csim/processors.h"

namespace csim::lang {

using ProcessorType = Handle<Processor>;

enum ProcessorKind { ROUNDROBIN, SHARED };

inline ProcessorType NewProcessor() {
  return ProcessorType(Processor::make_taking_turns(simulation));
}
inline ProcessorType NewProcessor(ProcessorKind kind) {
  if (kind == ROUNDROBIN) fail("bad-slice", "NewProcessor(ROUNDROBIN, slice) needs its slice");
  return ProcessorType(Processor::make_shared(simulation));
}
inline ProcessorType NewProcessor(ProcessorKind kind, double slice) {
  if (kind == SHARED) fail("bad-slice", "NewProcessor(SHARED) takes no slice");
  return ProcessorType(Processor::make_taking_turns(simulation, slice));
}

// `p->Processor`. Only assigning to that very expression moves the process; a copy is a value.
class ProcessorField : public ProcessorType {
 public:
  explicit ProcessorField(Process& process) : process_(&process) {
    if (Processor* const processor = Processor::of(process)) *this = ProcessorType(*processor);
  }
  ProcessorField(const ProcessorField&) = default;

  // NOLINTBEGIN(*-assign-operator,*-self-assignment): it stands for a field
  ProcessorType operator=(const ProcessorType& processor) & {
    return ProcessorType::operator=(processor);
  }
  ProcessorType operator=(const ProcessorType& processor) && {
    Processor::assign(*process_, processor.get());
    return processor;
  }
  ProcessorType operator=(const ProcessorField& other) && {
    return std::move(*this) = ProcessorType(other);
  }
  // NOLINTEND(*-assign-operator,*-self-assignment)

 private:
  Process* process_;
};

inline ProcessorField ModelProcess::csim_processor() { return ProcessorField(*this); }

}  // namespace csim::lang
