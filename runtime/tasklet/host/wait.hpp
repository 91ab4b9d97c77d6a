// Waiting on Linux: spin while the answer is likely to be near, then sleep.
#pragma once

#include <chrono>

#include "port.hpp"

namespace Accept::tasklet {

using Clock = std::chrono::steady_clock;

// Whether the core goes to other threads during a spin.
enum class Spin { kKeepCore, kOfferCore };

// True if the value changed within `limit`.
bool spin_while(const Signal& signal, std::uint32_t value, Clock::duration limit, Spin spin);

// Sleeps until the next wake(), unless the value has changed. It may return for no reason.
void sleep_once(Signal& signal, std::uint32_t value);

// About what it costs to go to sleep and be woken.
inline constexpr std::chrono::microseconds kSpinLimit{40};

}  // namespace Accept::tasklet
