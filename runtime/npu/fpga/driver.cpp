#include "fpga/driver.hpp"

#include <algorithm>
#include <cstring>

#include "hardware/cost.hpp"

namespace Accept::hardware {
namespace {

// A job may take this many times its worst cost, plus 10 ms, before the hardware counts as hung.
constexpr uint64_t kPatience = 32;
constexpr uint64_t kGraceCycles = 10'000 * kClockMhz;
// An earlier program may have crashed with a job running.
constexpr uint64_t kLeftOverCycles = 1'000'000 * kClockMhz;
// Every lane can saturate in every cycle, so the 32-bit counters are read at least this often.
constexpr uint64_t kCyclesBetweenCounts = (uint64_t{1} << 31) / kLanes;

void check_signature(uint64_t found) {
  if (found == kSignature) return;
  // A signature is 16 bits that mark an NPU, 16 of version and 32 of the spec's hash.
  const auto version = [](uint64_t signature) { return static_cast<unsigned>(signature >> 32 & 0xFFFF); };
  const char* cure = "Build the target npu-bitstream and give its .xsa to accept_run_on_zynq as BITSTREAM.";
  if (found >> 48 != kSignature >> 48) {
    accept_fail("The FPGA holds no NPU: it is empty, unclocked, in reset, or has another design. %s", cure);
  }
  if (version(found) != version(kSignature)) {
    accept_fail("The FPGA holds version %u of the NPU, but this program was built for version %u. %s",
                version(found), version(kSignature), cure);
  }
  accept_fail("The NPU in the FPGA was built from another spec (%08x) than this program (%08x). %s",
              static_cast<unsigned>(found), static_cast<unsigned>(kSignature), cure);
}

}  // namespace

Driver::Driver(Bus& bus, Staging& staging) : bus_(bus), staging_(staging) {
  check_signature(bus_.signature());
  bus_.wait_until_clear(kBusy, kLeftOverCycles);
  bus_.write(Register::kStatus, 0);
  wait_until_clear(kBusy);
  counters();
  counters_ = {};
  load_words(tanh_words());
}

void Driver::load(const Prepared& network) {
  if (loaded_ == &network) return;
  load_words(network.program.words());
  loaded_ = &network;
}

// Aligned rows are used where they are. Others go through the staging buffers, and while the hardware works
// on one batch the CPU empties and refills the other.
void Driver::run(const Prepared& network, const float* in, float* out, size_t rows) {
  load(network);
  const accept_mlp& mlp = *network.network.mlp;
  const size_t in_row = mlp.inputs * sizeof(float);
  const size_t out_row = mlp.outputs * sizeof(float);
  const auto source = usable_address(in, rows * in_row);
  const auto destination = usable_address(out, rows * out_row);
  const size_t batch = rows_within(source && destination ? kMaxJobBytes : kBatchBytes, mlp);

  const auto collect = [&](size_t first, size_t half) {
    if (destination) return;
    std::memcpy(out + first * mlp.outputs, staging_.out[half], std::min(batch, rows - first) * out_row);
  };
  const auto staged = [&](const float* buffer) { return *bus_.address_of(buffer, kBatchBytes); };

  size_t first = 0;
  for (size_t half = 0;; half ^= 1, first += batch) {
    const size_t count = std::min(batch, rows - first);
    if (!source) std::memcpy(staging_.in[half], in + first * mlp.inputs, count * in_row);
    queue(source ? *source + first * in_row : staged(staging_.in[half]), count * mlp.inputs,
          destination ? *destination + first * out_row : staged(staging_.out[half]), count * mlp.outputs,
          count, network.program.steps);
    if (first > 0) {
      wait_until_clear(kWaiting);  // this batch has started, so the one before is done
      collect(first - batch, half ^ 1);
    }
    if (first + count == rows) {
      wait_until_clear(kBusy);
      collect(first, half);
      return;
    }
  }
}

const Counters& Driver::counters() {
  const auto advance = [&](uint64_t& total, uint32_t& last, Register counter) {
    const uint32_t now = bus_.read(counter);
    total += now - last;
    last = now;
  };
  advance(counters_.cycles, last_counts_[0], Register::kCycles);
  advance(counters_.saturated_inputs, last_counts_[1], Register::kSaturatedInputs);
  advance(counters_.saturated_neurons, last_counts_[2], Register::kSaturatedNeurons);
  work_uncounted_ = 0;
  return counters_;
}

std::optional<uint32_t> Driver::usable_address(const void* memory, size_t bytes) {
  const auto address = bus_.address_of(memory, bytes);
  return address && *address % sizeof(uint64_t) == 0 ? address : std::nullopt;
}

void Driver::load_words(std::span<const uint64_t> words) {
  if (const auto source = usable_address(words.data(), words.size_bytes())) {
    queue(*source, 2 * words.size(), 0, 0, 0, 0);
    wait_until_clear(kBusy);
    return;
  }
  // Each word says where it goes, so a program can be loaded in pieces.
  while (!words.empty()) {
    const auto piece = words.first(std::min(words.size(), kBatchBytes / sizeof(uint64_t)));
    std::memcpy(staging_.in[0], piece.data(), piece.size_bytes());
    queue(*bus_.address_of(staging_.in[0], kBatchBytes), 2 * piece.size(), 0, 0, 0, 0);
    wait_until_clear(kBusy);
    words = words.subspan(piece.size());
  }
}

void Driver::queue(uint32_t source, size_t input_words, uint32_t destination, size_t output_words,
                   size_t rows, size_t steps) {
  if (work_uncounted_ > kCyclesBetweenCounts) counters();
  bus_.write(Register::kSource, source);
  bus_.write(Register::kInputWords, input_words);
  bus_.write(Register::kDestination, destination);
  bus_.write(Register::kOutputWords, output_words);
  bus_.write(Register::kRows, rows);

  const uint64_t work = input_words + output_words + uint64_t{rows / kLanes + 1} * steps;
  work_in_flight_ += work;
  work_uncounted_ += work;
  counters_.bytes += (input_words + output_words) * sizeof(float);
}

void Driver::wait_until_clear(Status bit) {
  const uint64_t limit = kPatience * work_in_flight_ + kGraceCycles;
  const uint32_t status = bus_.wait_until_clear(bit, limit);
  if (status & kBusError) {
    accept_fail("The NPU got an error from memory. Check that the bitstream connects it to the ACP port.");
  }
  if (status & bit) {
    accept_fail(
        "The NPU did not finish within %u ms. Program the FPGA again, and check that its clock "
        "FCLK0 runs at no more than %u MHz.",
        static_cast<unsigned>(limit / (1000 * kClockMhz)), kClockMhz);
  }
  if (bit == kBusy) work_in_flight_ = 0;
}

}  // namespace Accept::hardware
