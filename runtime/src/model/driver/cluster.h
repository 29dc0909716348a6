#pragma once

// How csim-mpi tells a model's executable its part. Each variable holds inherited sockets.

namespace csim::model {

// Descriptor numbers, separated by spaces: coordinate the workers at their other ends.
inline constexpr const char* kWorkerSocketsVariable = "CSIM_WORKER_SOCKETS";
// One descriptor number: be a worker for the coordinator at its other end.
inline constexpr const char* kCoordinatorSocketVariable = "CSIM_COORDINATOR_SOCKET";

}  // namespace csim::model
