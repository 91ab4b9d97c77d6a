// Between the crashes, which every program has, and the signal handlers, which few do.
#pragma once

namespace Accept::zynq {

// libc/signals.cpp. Both are null in a program that never mentions a signal.
[[gnu::weak]] bool has_handler(int signal);
[[gnu::weak]] void run_handler(int signal);

// faults.cpp. For a crash that a desktop turns into a signal, whose handler may jump away.
[[noreturn]] void crash_unless_handled(int signal, const char* cause);

}  // namespace Accept::zynq
