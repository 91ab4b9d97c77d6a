// Runs the RTL beside the emulator, on the emulator's own DDR, and serves the driver's mailbox.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <system_error>
#include <thread>

#include "fpga/mailbox.hpp"
#include "simulated_npu.hpp"
#include "zynq/block.hpp"

namespace Accept::hardware {
namespace {

std::span<std::byte> map_ddr(const char* path) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) throw std::system_error(errno, std::generic_category(), path);
  const off_t size = lseek(file, 0, SEEK_END);
  if (size < static_cast<off_t>(block::kMailboxAddress + sizeof(Mailbox))) {
    throw std::runtime_error(std::string(path) + " is too small to be the emulator's DDR");
  }
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), path);
  return {static_cast<std::byte*>(memory), static_cast<size_t>(size)};
}

// A program in the emulator cannot wake a process. Requests come in runs, so look eagerly just after one.
void wait_for_request(const Mailbox& mailbox) {
  using namespace std::chrono_literals;
  const auto eager_until = std::chrono::steady_clock::now() + 200us;
  while (mailbox.requested == mailbox.answered) {
    if (std::chrono::steady_clock::now() > eager_until) std::this_thread::sleep_for(100us);
  }
}

uint32_t wait_until_clear(SimulatedNpu& npu, Mailbox& mailbox) {
  const uint64_t deadline = npu.cycles() + mailbox.cycle_limit;
  for (;; ++mailbox.progress) {
    const uint32_t status = npu.wait_until_clear(mailbox.argument, 10'000);
    if ((status & mailbox.argument) == 0 || npu.cycles() >= deadline) return status;
  }
}

uint64_t answer(SimulatedNpu& npu, Mailbox& mailbox) {
  if (mailbox.write_count > std::size(mailbox.writes)) {
    throw std::runtime_error("The program overwrote the NPU's mailbox.");
  }
  for (const auto& [target, value] : std::span(mailbox.writes, mailbox.write_count)) {
    npu.write(static_cast<Register>(target), value);
  }
  switch (mailbox.command) {
    case Mailbox::Command::kRead:
      return npu.read(static_cast<Register>(mailbox.argument));
    case Mailbox::Command::kWaitUntilClear:
      return wait_until_clear(npu, mailbox);
    default:
      return npu.signature();
  }
}

[[noreturn]] void serve(std::span<std::byte> ddr) {
  SimulatedNpu npu(ddr);
  auto& mailbox = *reinterpret_cast<Mailbox*>(&ddr[block::kMailboxAddress]);
  for (;;) {
    wait_for_request(mailbox);
    const uint64_t before = npu.cycles();
    try {
      mailbox.answer = answer(npu, mailbox);
    } catch (const std::runtime_error& error) {
      std::snprintf(mailbox.failure, sizeof(mailbox.failure), "%s", error.what());
    }
    mailbox.cycles = npu.cycles() - before;
    mailbox.answered = mailbox.requested.load();
  }
}

}  // namespace
}  // namespace Accept::hardware

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("give the emulator's DDR file as the only argument");
  Accept::hardware::serve(Accept::hardware::map_ddr(argv[1]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "accept-npu-rtl: %s\n", error.what());
  return 1;
}
