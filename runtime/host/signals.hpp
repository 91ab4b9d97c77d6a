#pragma once

#include "host/handover.hpp"

namespace Accept::port {

// From now on a crash or the deadline leaves its signal and call stack in `record`, and flushes stdout.
void catch_fatal_signals(handover::Record& record);

}  // namespace Accept::port
