// What a program would send, made by the runtime's own writer.
#pragma once

#include <functional>
#include <string>

#include "core/wire.hpp"

namespace Accept::tests {

// `middle` writes all between the start line and the last.
inline std::string transcript(std::uint64_t token, std::uint64_t image_id, int exit_code,
                              const std::function<void(wire::Writer&)>& middle) {
  thread_local std::string bytes;
  bytes.clear();
  wire::LineBuffer buffer;
  wire::Writer writer([](const char* data, std::size_t size) { bytes.append(data, size); }, token, &buffer);
  writer.line("start", std::uint64_t{wire::kVersion}, wire::Hex{image_id}, std::uint64_t{1000});
  middle(writer);
  writer.line("end", "exit", static_cast<std::uint64_t>(exit_code));
  return bytes;
}

}  // namespace Accept::tests
