#include "results/backtrace.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "zynq/snapshot.hpp"

namespace Accept {
namespace {

constexpr std::size_t kMostFrames = 256;

template <class T>
using Malloced = std::unique_ptr<T, void (*)(void*)>;

struct Frame {
  std::string function, place;
};

std::string place_of(const char* file, Dwarf_Word line) {
  return file ? fmt::format(" at {}:{}", file, line) : "";
}

class DebugInformation {
 public:
  explicit DebugInformation(const fs::path& program) {
    // Only the program's own file is read: the standard search would also ask servers.
    static constexpr Dwfl_Callbacks kCallbacks{nullptr, [](auto...) { return -1; },
                                               dwfl_offline_section_address, nullptr};
    dwfl_.reset(dwfl_begin(&kCallbacks));
    module_ = dwfl_report_elf(dwfl_.get(), "program", program.c_str(), -1, 0, true);
    dwfl_report_end(dwfl_.get(), nullptr, nullptr);
  }

  Dwfl* get() const { return dwfl_.get(); }

  bool has_code_at(Dwarf_Addr address) const {
    Dwarf_Addr bias = 0;
    GElf_Shdr section;
    return module_ && gelf_getshdr(dwfl_module_address_section(module_, &address, &bias), &section) &&
           (section.sh_flags & SHF_EXECINSTR);
  }

  // One frame for each function that was inlined at this address, and one for the function that holds them.
  void describe(Dwarf_Addr address, std::vector<Frame>& frames) const {
    if (!has_code_at(address)) return;
    int line = 0;
    const char* file =
        dwfl_lineinfo(dwfl_module_getsrc(module_, address), nullptr, &line, nullptr, nullptr, nullptr);
    std::string place = place_of(file, line);
    add_inlined(address, place, frames);
    const char* const symbol = dwfl_module_addrname(module_, address);
    if (!symbol) return frames.push_back({fmt::format("{:#x}", address), place});
    frames.push_back({std::string_view(symbol).starts_with("_Z") ? demangled(symbol) : symbol, place});
  }

 private:
  void add_inlined(Dwarf_Addr address, std::string& place, std::vector<Frame>& frames) const {
    Dwarf_Addr bias = 0;
    Dwarf_Die *const unit = dwfl_module_addrdie(module_, address, &bias), *found = nullptr;
    Dwarf_Files* files = nullptr;
    if (dwarf_getscopes(unit, address - bias, &found) <= 0) return;
    const Malloced<Dwarf_Die> innermost(found, std::free);
    const int count = dwarf_getscopes_die(innermost.get(), &found);
    if (count <= 0) return;
    const Malloced<Dwarf_Die> scopes(found, std::free);
    dwarf_getsrcfiles(unit, &files, nullptr);
    for (Dwarf_Die* scope = found; scope < found + count; ++scope) {
      if (dwarf_tag(scope) != DW_TAG_inlined_subroutine) continue;
      const auto number = [&](unsigned name) {
        Dwarf_Attribute attribute;
        Dwarf_Word value = 0;
        dwarf_formudata(dwarf_attr(scope, name, &attribute), &value);
        return value;
      };
      const char* const name = dwarf_diename(scope);
      frames.push_back({name ? name : "(inlined)", place});
      place =
          place_of(dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr), number(DW_AT_call_line));
    }
  }

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> dwfl_{nullptr, dwfl_end};
  Dwfl_Module* module_ = nullptr;
};

// Leaves out how the runtime reported the crash and how it called main, and folds recursion.
std::vector<std::string> present(const DebugInformation& debug, const std::vector<Dwarf_Addr>& addresses) {
  std::vector<Frame> frames;
  for (const Dwarf_Addr address : addresses) debug.describe(address, frames);
  const auto reports = [](const Frame& frame) {
    constexpr std::string_view kReporters[] = {
        "abort",       "raise",         "__assert_func", "std::terminate()",
        "__cxa_throw", "__aeabi_idiv0", "__aeabi_ldiv0"};
    return std::ranges::count(kReporters, frame.function) > 0;
  };
  frames.erase(frames.begin(), std::find_if(frames.rbegin(), frames.rend(), reports).base());

  std::vector<std::string> lines;
  for (auto frame = frames.begin(); frame != frames.end();) {
    const auto next = std::find_if(frame, frames.end(), [&](const Frame& other) {
      return other.function != frame->function || other.place != frame->place;
    });
    lines.push_back(frame->function + frame->place + (next - frame > 1 ? " (many times)" : ""));
    frame = frame->function == "main" ? frames.end() : next;
  }
  return lines;
}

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

std::vector<std::string> zynq_backtrace(const fs::path& elf, std::string_view snapshot) {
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
  if (dwfl_attach_state(debug.get(), nullptr, 1, &kCallbacks, &unwinding)) {
    dwfl_getthread_frames(debug.get(), 1, Unwinding::add_frame, &unwinding);
  }
  return present(debug, unwinding.addresses);
}

std::vector<std::string> host_backtrace(const fs::path& program, std::string_view addresses) {
  std::vector<Dwarf_Addr> calls(addresses.size() / sizeof(Dwarf_Addr));
  addresses.copy(reinterpret_cast<char*>(calls.data()), calls.size() * sizeof(Dwarf_Addr));
  for (std::size_t i = 1; i < calls.size(); ++i) --calls[i];
  return calls.empty() ? std::vector<std::string>() : present(DebugInformation(program), calls);
}

std::string demangled(const std::string& name) {
  const Malloced<char> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

}  // namespace Accept
