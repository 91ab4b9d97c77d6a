// Clang 14 describes no frames for the MSP430. A word on the stack is taken for a return address if the
// instruction before that address calls the function that has been reached so far.
#include "platforms/msp430/unwinder.hpp"

#include <elfutils/libdwfl.h>
#include <fmt/core.h>

#include <algorithm>

#include "results/backtrace.hpp"
#include "results/elf.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept::msp430 {
namespace {

std::uint16_t word_at(std::string_view bytes, std::size_t offset) {
  return static_cast<unsigned char>(bytes[offset]) | static_cast<unsigned char>(bytes[offset + 1]) << 8;
}

class Code {
 public:
  Code(const fs::path& program, const DebugInformation& debug)
      : elf_(read_file(program)), program_(read_program(elf_)), debug_(debug) {}

  // Empty outside the code.
  std::string_view function_at(std::uint16_t address) const {
    if (!debug_.has_code_at(address)) return "";
    const char* const name = dwfl_module_addrname(dwfl_addrmodule(debug_.session(), address), address);
    return name ? name : "";
  }

  // The function that the instruction before this address calls by name.
  std::string_view callee_before(std::uint16_t address) const {
    constexpr std::uint16_t kCallImmediate = 0x12B0;
    return instruction_at(address - 4) == kCallImmediate ? function_at(instruction_at(address - 2)) : "";
  }

  // Through a pointer, or through one of the arithmetic helpers, which jump on.
  bool calls_unknown_before(std::uint16_t address) const {
    constexpr std::uint16_t kCallRegister = 0x128, kCallIndexed = 0x129, kCallIndirect = 0x12A;
    const std::uint16_t last = instruction_at(address - 2) >> 4;
    return last == kCallRegister || last == kCallIndirect ||
           instruction_at(address - 4) >> 4 == kCallIndexed ||
           callee_before(address).starts_with("__mspabi_");
  }

 private:
  std::uint16_t instruction_at(std::uint16_t address) const {
    for (const Program::Segment& segment : program_.segments) {
      const std::uint64_t offset = address - segment.address;
      if (segment.is_code && address % 2 == 0 && offset + 2 <= segment.bytes.size())
        return word_at(segment.bytes, offset);
    }
    return 0;
  }

  std::string elf_;
  Program program_;
  const DebugInformation& debug_;
};

// libdw cannot read debug information with 16-bit addresses, and binutils can.
std::vector<Frame> find_frames(const fs::path& program, const std::vector<std::uint64_t>& addresses) {
  constexpr double kPatience = 30;
  Command command{{"addr2line", "--functions", "--inlines", "--exe=" + program.native()}};
  for (const std::uint64_t address : addresses) command.arguments.push_back(fmt::format("{:#x}", address));
  if (!is_installed("addr2line")) return {};
  const Finished finished = run_command(command, kPatience);
  const std::vector<std::string_view> lines = split(finished.output, '\n');
  std::vector<Frame> frames;
  for (std::size_t i = 0; finished.succeeded && i + 1 < lines.size(); i += 2) {
    const std::string_view place = lines[i + 1].substr(0, lines[i + 1].find(" (discriminator"));
    frames.push_back({std::string(lines[i]), place.ends_with('?') ? "" : fmt::format(" at {}", place)});
  }
  return frames;
}

}  // namespace

std::vector<std::string> unwind(const fs::path& program, std::string_view stack) {
  std::vector<std::uint16_t> words;
  for (std::size_t offset = 0; offset + 2 <= stack.size(); offset += 2)
    words.push_back(word_at(stack, offset));
  if (words.empty()) return {};
  const DebugInformation debug(program);
  const Code code(program, debug);

  std::vector<std::uint64_t> calls{words.front()};
  for (auto from = words.begin() + 1; code.function_at(calls.back()) != "main";) {
    const std::string_view function = code.function_at(calls.back());
    auto found = std::find_if(from, words.end(), [&](std::uint16_t word) {
      return !function.empty() && code.callee_before(word) == function;
    });
    if (found == words.end())
      found = std::find_if(from, words.end(),
                           [&](std::uint16_t word) { return code.calls_unknown_before(word); });
    if (found == words.end()) break;
    calls.push_back(*found - 1);
    from = found + 1;
  }
  std::erase_if(calls, [&](std::uint64_t address) { return !debug.has_code_at(address); });
  const std::vector<Frame> frames = find_frames(program, calls);
  return frames.empty() ? debug.describe_calls(calls) : describe_frames(frames);
}

}  // namespace Accept::msp430
