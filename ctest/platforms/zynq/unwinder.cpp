#include "platforms/zynq/unwinder.hpp"

#include <elfutils/libdwfl.h>

#include <algorithm>

#include "results/backtrace.hpp"
#include "zynq/snapshot.hpp"

namespace Accept::zynq {
namespace {

constexpr std::size_t kMostFrames = 256;

struct Unwinding {
  snapshot::Stack stack{};
  std::vector<Dwarf_Addr> addresses;

  static pid_t next_thread(Dwfl*, void* self, void** thread) { return std::exchange(*thread, self) ? 0 : 1; }

  // A word that was not sent is a saved register that unwinding has no use for.
  static bool read_word(Dwfl*, Dwarf_Addr address, Dwarf_Word* value, void* self) {
    const auto& words = static_cast<Unwinding*>(self)->stack.words;
    const auto* const word = std::ranges::find(words, address, &snapshot::Word::address);
    *value = word == std::end(words) ? 0 : word->value;
    return true;
  }

  static bool set_registers(Dwfl_Thread* thread, void* self) {
    Dwarf_Word registers[16];
    std::ranges::copy(static_cast<Unwinding*>(self)->stack.registers, registers);
    dwfl_thread_state_register_pc(thread, registers[snapshot::kPc]);
    return dwfl_thread_state_registers(thread, 0, 16, registers);
  }

  static int add_frame(Dwfl_Frame* frame, void* self) {
    std::vector<Dwarf_Addr>& addresses = static_cast<Unwinding*>(self)->addresses;
    Dwarf_Addr pc = 0;
    if (!dwfl_frame_pc(frame, &pc, nullptr)) return DWARF_CB_ABORT;
    addresses.push_back(addresses.empty() ? pc : (pc & ~1U) - 1);  // The call, not what follows it.
    return addresses.size() < kMostFrames ? DWARF_CB_OK : DWARF_CB_ABORT;
  }
};

}  // namespace

std::vector<std::string> unwind(const fs::path& elf, std::string_view snapshot) {
  if (snapshot.empty()) return {};
  Unwinding unwinding;
  snapshot.copy(reinterpret_cast<char*>(&unwinding.stack), sizeof unwinding.stack);
  const DebugInformation debug(elf);

  // After a jump to nowhere, the caller is the place to start from.
  std::uint32_t* const registers = unwinding.stack.registers;
  if (!debug.has_code_at(registers[snapshot::kPc]))
    registers[snapshot::kPc] = (registers[snapshot::kLr] & ~1U) - 2;
  static constexpr Dwfl_Thread_Callbacks kCallbacks{Unwinding::next_thread,   nullptr, Unwinding::read_word,
                                                    Unwinding::set_registers, nullptr, nullptr};
  if (dwfl_attach_state(debug.session(), nullptr, 1, &kCallbacks, &unwinding)) {
    dwfl_getthread_frames(debug.session(), 1, Unwinding::add_frame, &unwinding);
  }
  return debug.describe_calls(unwinding.addresses);
}

}  // namespace Accept::zynq
