#include "results/elf.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <memory>

#include "support/error.hpp"
#include "zynq/block.hpp"

namespace Accept {
namespace {

auto open_elf(std::string_view bytes) {
  elf_version(EV_CURRENT);
  return std::unique_ptr<Elf, int (*)(Elf*)>(elf_memory(const_cast<char*>(bytes.data()), bytes.size()),
                                             elf_end);
}

}  // namespace

bool is_arm_elf(std::string_view bytes) {
  GElf_Ehdr header;
  return gelf_getehdr(open_elf(bytes).get(), &header) && header.e_machine == EM_ARM;
}

Program read_program(std::string_view bytes) {
  const auto elf = open_elf(bytes);
  GElf_Ehdr header;
  if (!gelf_getehdr(elf.get(), &header)) fail("the program is not an ELF file");
  if (header.e_machine != EM_ARM) fail("the program is not for ARM. Build it with a Zynq toolchain.");
  if (header.e_type != ET_EXEC) fail("the program is not a linked, bare-metal executable");

  Program program;
  program.entry = header.e_entry;
  for (int i = 0; i < header.e_phnum; ++i) {
    GElf_Phdr segment;
    if (!gelf_getphdr(elf.get(), i, &segment) || segment.p_offset + segment.p_filesz > bytes.size()) {
      fail("the program's file is cut short");
    }
    if (segment.p_type == PT_INTERP) fail("the program is for Linux, not for bare metal");
    if (segment.p_type != PT_LOAD || segment.p_memsz == 0) continue;
    const std::string_view content = bytes.substr(segment.p_offset, segment.p_filesz);
    program.segments.push_back({static_cast<std::uint32_t>(segment.p_paddr), content,
                                std::max(segment.p_memsz, segment.p_filesz), (segment.p_flags & PF_X) != 0});

    const std::uint64_t id_offset = block::kIdAddress + block::kIdOffset - segment.p_paddr;
    if (id_offset < content.size() && content.size() - id_offset >= sizeof *program.id &&
        content.substr(0, id_offset).ends_with(std::string("GNU") + '\0')) {
      std::memcpy(&program.id.emplace(), &content[id_offset], sizeof *program.id);
    }
  }
  if (program.segments.empty()) fail("the program has nothing to load");
  return program;
}

std::optional<std::uint32_t> find_symbol(std::string_view bytes, std::string_view name) {
  const auto elf = open_elf(bytes);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB) continue;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol); ++i) {
      const char* const found = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      if (found && found == name) return symbol.st_value;
    }
  }
  return {};
}

std::string hash_of_loaded_sections(const fs::path& program) {
  if (!fs::is_regular_file(program)) return "";
  const Fd file = open_file(program, O_RDONLY);
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  std::string sections;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) || header.sh_type == SHT_NOTE)
      continue;
    const Elf_Data* const data = elf_rawdata(section, nullptr);
    sections += fmt::format("{} {} ", header.sh_addr, header.sh_size);
    if (data && data->d_buf) sections += hash_of({static_cast<const char*>(data->d_buf), data->d_size});
  }
  return sections.empty() ? hash_of_file(program) : hash_of(sections);
}

}  // namespace Accept
