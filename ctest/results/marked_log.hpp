// Serial logs of Accept's own runtime, as terminal programs and editors save them.
#pragma once

#include "results/decoder.hpp"
#include "results/log_reader.hpp"

namespace Accept {

// Passes on the text of the run with this token, and returns the rest but for its files and counters.
// Fails unless the run is whole and its checksums hold.
Transcript decode_marked_log(const LogSource& source, std::uint64_t token, const TextSink& sink);

}  // namespace Accept
