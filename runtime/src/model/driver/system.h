#pragma once

// Sockets, signals and processes, on the terms of system/files.h.

#include <sys/types.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "system/files.h"

namespace csim::model {

std::pair<Descriptor, Descriptor> create_socket_pair();
// Both return false once the other end has gone. receive_some waits for at least one byte.
bool send_all(const Descriptor& socket, std::string_view bytes);
bool receive_some(const Descriptor& socket, std::string& buffer);

// Blocks the signals, and returns a descriptor that is readable while one of them is pending.
Descriptor watch_signals(std::initializer_list<int> signals);
// The number of a pending signal, or 0.
int take_signal(const Descriptor& watch);
void unblock_signals();
void set_signal_action(int number, void (*handler)(int));

pid_t fork_process();
void kill_process(pid_t process, int signal_number);
// Returns the status as waitpid gives it.
int wait_for_process(pid_t process);
int usable_cores();
// Each worker and each table of records takes a descriptor.
void raise_descriptor_limit();

}  // namespace csim::model
