#include "results/backtrace.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

namespace Accept {
namespace {

template <class T>
using Malloced = std::unique_ptr<T, void (*)(void*)>;

std::string place_of(const char* file, Dwarf_Word line) {
  return file ? fmt::format(" at {}:{}", file, line) : "";
}

void add_inlined(Dwfl_Module* module, Dwarf_Addr address, std::string& place, std::vector<Frame>& frames) {
  Dwarf_Addr bias = 0;
  Dwarf_Die *const unit = dwfl_module_addrdie(module, address, &bias), *found = nullptr;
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

// One frame for each function that was inlined at this address, and one for the function that holds them.
void add_frames(Dwfl_Module* module, Dwarf_Addr address, std::vector<Frame>& frames) {
  int line = 0;
  const char* file =
      dwfl_lineinfo(dwfl_module_getsrc(module, address), nullptr, &line, nullptr, nullptr, nullptr);
  std::string place = place_of(file, line);
  add_inlined(module, address, place, frames);
  const char* const symbol = dwfl_module_addrname(module, address);
  if (!symbol) return frames.push_back({fmt::format("{:#x}", address), place});
  frames.push_back({std::string_view(symbol).starts_with("_Z") ? demangled(symbol) : symbol, place});
}

}  // namespace

DebugInformation::DebugInformation(const fs::path& program) {
  // Only the program's own file is read: the standard search would also ask servers.
  static constexpr Dwfl_Callbacks kCallbacks{nullptr, [](auto...) { return -1; },
                                             dwfl_offline_section_address, nullptr};
  session_ = dwfl_begin(&kCallbacks);
  module_ = dwfl_report_elf(session_, "program", program.c_str(), -1, 0, true);
  dwfl_report_end(session_, nullptr, nullptr);
}

DebugInformation::~DebugInformation() { dwfl_end(session_); }

bool DebugInformation::has_code_at(std::uint64_t address) const {
  Dwarf_Addr bias = 0;
  GElf_Shdr section;
  return module_ && gelf_getshdr(dwfl_module_address_section(module_, &address, &bias), &section) &&
         (section.sh_flags & SHF_EXECINSTR);
}

std::vector<std::string> DebugInformation::describe_calls(const std::vector<std::uint64_t>& addresses) const {
  std::vector<Frame> frames;
  for (const std::uint64_t address : addresses) {
    if (has_code_at(address)) add_frames(module_, address, frames);
  }
  return describe_frames(std::move(frames));
}

std::vector<std::string> describe_frames(std::vector<Frame> frames) {
  const auto reports = [](const Frame& frame) {
    constexpr std::string_view kReporters[] = {
        "abort",       "raise",         "__assert_func", "std::terminate()",
        "__cxa_throw", "__aeabi_idiv0", "__aeabi_ldiv0"};
    const std::string& name = frame.function;
    return std::ranges::count(kReporters, name) > 0 || name.starts_with("__ubsan_handle_") ||
           (name.starts_with("Accept::") && name.ends_with("::crash(char const*)"));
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

std::string demangled(const std::string& name) {
  const Malloced<char> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

}  // namespace Accept
