#include "platforms/msp430/image.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"

namespace Accept::msp430 {
namespace {

constexpr std::uint32_t kInformationStart = 0x1800, kInformationEnd = 0x1A00;
constexpr std::uint32_t kVectorsStart = 0xFFCC, kVectorsEnd = 0x10000;

std::size_t size_of_arguments(const Job& job) {
  std::size_t size = sizeof(std::uint16_t) * (job.argv.size() + 1);
  for (const std::string& argument : job.argv) size += argument.size() + 1;
  return size + size % 2;
}

// With 16 clocks to a bit. The last pattern stretches some bits of each byte by one clock.
void set_baud(Block& block, std::uint32_t baud) {
  constexpr std::uint8_t kEighths[] = {0x00, 0x10, 0x44, 0x52, 0x55, 0xB5, 0xDD, 0xF7, 0xFF};
  const std::uint32_t clocks = kCyclesPerSecond / baud,
                      eighths = (kCyclesPerSecond % baud * 8 + baud / 2) / baud;
  block.uart_divider = clocks / 16;
  block.uart_modulation = kEighths[eighths] << 8 | clocks % 16 << 4 | 1;
}

template <class Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

Runtime find_runtime(std::string_view elf) {
  const auto block = find_symbol(elf, "accept_block"), stop = find_symbol(elf, "accept_stop");
  if (!block || !stop || !read_program(elf).build_id)
    fail(
        "the program lacks Accept's runtime, which an MSP430 program needs. Link Accept::runtime, and do not "
        "strip it.");
  return {static_cast<std::uint16_t>(*block), static_cast<std::uint16_t>(*stop)};
}

void check_fit(const Job& job) {
  const bool has_files =
      std::ranges::any_of(job.files, [](const InputFile& file) { return file.bytes.has_value(); });
  if (const char* const lacked = has_files                     ? "INPUTS"
                                 : job.data                    ? "DATA"
                                 : !job.standard_input.empty() ? "STDIN"
                                                               : nullptr)
    fail("the run uses {}, which the MSP430 cannot offer", lacked);

  const std::uint32_t block = find_runtime(job.elf).block;
  for (const Program::Segment& segment : read_program(job.elf).segments) {
    const auto is_within = [&](std::uint32_t start, std::uint32_t end) {
      return segment.address >= start && segment.address + segment.size <= end;
    };
    // The bytes just below the vectors can lock the chip's JTAG port.
    if (!is_within(kFramStart, std::min<std::uint32_t>(block, kFramEnd)) &&
        !is_within(kVectorsStart, kVectorsEnd) && !is_within(kInformationStart, kInformationEnd)) {
      fail("the program's {:#x}-{:#x} lies outside the FRAM that is meant for it", segment.address,
           segment.address + segment.size);
    }
  }
  const std::size_t needed = block + sizeof(Block) + size_of_arguments(job) - kFramStart;
  if (needed > kFramEnd - kFramStart) {
    fail("the program and its arguments take {} bytes, and the MSP430's FRAM has room for {}", needed,
         kFramEnd - kFramStart);
  }
}

Image make_image(const Job& job, const BoardConfig& board) {
  Image image{job, read_program(job.elf)};
  image.runtime_id = image.program.build_id;
  image.token = draw_token();
  image.block_address = find_runtime(job.elf).block;

  Block block{
      .magic = kMagic, .token = image.token, .machine = board.emulated ? kSimulatedMachine : Machine()};
  const double periods = job.timeout * kCyclesPerSecond / kCyclesPerCount / (block.machine.last_count + 1);
  if (job.timeout > 0 && periods < block.deadline_periods)
    block.deadline_periods = static_cast<std::uint32_t>(periods);
  set_baud(block, board.baud);
  block.argc = job.argv.size();
  block.argv = image.block_address + sizeof block;
  block.end = block.argv + size_of_arguments(job);

  image.block = bytes_of(block);
  std::string texts;
  for (const std::string& argument : job.argv) {
    const std::uint16_t address = block.argv + sizeof address * (block.argc + 1) + texts.size();
    image.block += bytes_of(address);
    texts += argument + '\0';
  }
  image.block += bytes_of(std::uint16_t{0});
  image.block += texts;
  return image;
}

std::string as_ti_text(const Image& image) {
  std::string text;
  const auto add = [&](std::uint32_t address, std::string bytes) {
    if (bytes.empty()) return;
    if (bytes.size() % 2) bytes += '\0';  // Probes write whole words.
    text += fmt::format("@{:04X}", address);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      text += fmt::format("{}{:02X}", i % 16 ? ' ' : '\n', static_cast<unsigned char>(bytes[i]));
    text += '\n';
  };
  for (const Program::Segment& segment : image.program.segments)
    add(segment.address, std::string(segment.bytes));
  add(image.block_address, image.block);
  return text + "q\n";
}

}  // namespace Accept::msp430
