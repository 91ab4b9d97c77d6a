// The MMU and the caches. This runs before .bss is cleared, and while an unaligned access still faults.
#include <accept/runtime.h>
#include <xil_mmu.h>

#include <cstdlib>
#include <cstring>

#include "zynq/stack_guard.h"
#include "zynq/zynq.hpp"

extern "C" char accept_data_start[], accept_bss_start[];
extern "C" void __libc_init_array();
extern "C" void __libc_fini_array();
extern "C" int __wrap_main();
extern "C" void accept_write_back_caches();

namespace Accept::zynq {
namespace {

constexpr std::uint32_t kScu = 0xF8F00000;
constexpr std::uint32_t kOnChipMemory = 0xFFFC0000;
constexpr std::uint32_t kL2 = 0xF8F02000;

// Descriptors of 1 MiB sections.
constexpr std::uint32_t kNoExecute = 0x00010;
constexpr std::uint32_t kReadOnly = 0x08000;
constexpr std::uint32_t kNormal = 0x15C06;  // Shareable and write-back, as the ACP needs for coherence.
constexpr std::uint32_t kDevice = 0x00C06 | kNoExecute;
constexpr std::uint32_t kNormalPage = 0x577;  // The same as kNormal, for 4 KiB that hold no code.
constexpr std::uint32_t kDevicePage = 0x037;

// Kept out of .bss, which is cleared once the tables are in use.
constexpr std::uint32_t kTableAddress = block::kProgramLimit, kPagesAddress = kTableAddress + 0x4000;

void map(std::uint32_t first, std::uint32_t last, std::uint32_t attributes) {
  for (std::uint32_t section = first >> 20; section <= last >> 20; ++section) {
    reg(kTableAddress + section * 4) = attributes ? section << 20 | attributes : 0;
  }
}

// Maps a section in pages of 4 KiB. There is room for four such tables.
template <class Attributes>
void map_pages(std::uint32_t section, std::uint32_t table_number, Attributes attributes_of) {
  const std::uint32_t table = kPagesAddress + table_number * 0x400;
  for (std::uint32_t i = 0; i < 256; ++i) {
    const std::uint32_t page = section + (i << 12), attributes = attributes_of(page);
    reg(table + i * 4) = attributes ? page | attributes : 0;
  }
  reg(kTableAddress + (section >> 20) * 4) = table | 1;
}

// On-chip memory is mapped in pages, so that a stack that wraps below 0 finds as little as possible.
void map_on_chip_memory(std::uint32_t attributes) {
  map_pages(0xFFF00000, 0, [=](std::uint32_t page) { return page >= kOnChipMemory ? attributes : 0; });
}

void map_devices(std::uint32_t attributes) {
  map(0x40000000, 0xBFFFFFFF, attributes);  // The FPGA's two windows.
  map(0xE0000000, 0xE02FFFFF, attributes);  // Peripherals.
  map(0xF8000000, 0xF8FFFFFF, attributes);  // System control, and the cores' private registers.
}

// See stack_guard.S. The runtime's own registers stay writable: the UARTs, the SLCR, and the SCU to the L2.
[[maybe_unused]] void guard_against_wrapped_stack() {
  map_on_chip_memory(kNormalPage ^ ACCEPT_PAGE_GUARD);
  map_devices(kDevice ^ ACCEPT_SECTION_GUARD);
  const auto keep_writable = [](std::uint32_t section, std::uint32_t size, std::uint32_t table_number) {
    map_pages(section, table_number, [=](std::uint32_t page) {
      return page - section < size ? kDevicePage : kDevicePage ^ ACCEPT_PAGE_GUARD;
    });
  };
  keep_writable(0xE0000000, 0x2000, 1);
  keep_writable(kSlcr, 0x1000, 2);
  keep_writable(kScu, 0x3000, 3);
  accept_write_back_caches();
}

void start_mmu() {
  map(0, 0xFFFFFFFF, 0);
  map(block::kDdrStart, run().ddr_size - 1, kNormal);
  map(address_of(accept_code_start), address_of(accept_data_start) - 1, kNormal | kReadOnly);
  map_devices(kDevice);
  map_on_chip_memory(kNormalPage);

  reg(kScu + 0x0C) = 0xFFFF;
  set_bits(kScu, 1);

  constexpr std::uint32_t kCachedWalks = 0x5B, kClientOfDomain0 = 1, kCoherentWithPrefetch = 0x47;
  constexpr std::uint32_t kMmuCachesAndPrediction = 0x1805;
  std::uint32_t auxiliary = 0;
  asm volatile("mrc p15, 0, %0, c1, c0, 1" : "=r"(auxiliary));
  asm volatile("mcr p15, 0, %0, c1, c0, 1" ::"r"(auxiliary | kCoherentWithPrefetch));
  asm volatile("mcr p15, 0, %0, c2, c0, 2" ::"r"(0));
  asm volatile("mcr p15, 0, %0, c2, c0, 0" ::"r"(kTableAddress | kCachedWalks));
  asm volatile("mcr p15, 0, %0, c3, c0, 0" ::"r"(kClientOfDomain0));
  asm volatile("dsb; mcr p15, 0, %0, c1, c0, 0; isb" ::"r"(kMmuCachesAndPrediction) : "memory");
}

// Silicon has only the top 64 KiB there unless it is remapped, and the second core waits in the last bytes.
void clear_on_chip_memory() {
  const std::uint32_t first = accept_is_emulated() ? kOnChipMemory : 0xFFFF0000;
  const std::uint32_t end = accept_is_emulated() ? 0 : 0xFFFFFE00;
  std::memset(at<char>(first), 0, end - first);
}

void start_l2() {
  set_bits(kL2 + 0x104, 0x72360000);  // Prefetch, early response, parity and 64 KiB ways.
  reg(kL2 + 0x108) = 0x111;           // Latencies.
  reg(kL2 + 0x10C) = 0x121;
  reg(kL2 + 0x77C) = 0xFF;  // Invalidate every way.
  while (reg(kL2 + 0x77C) != 0) continue;
  reg(kL2 + 0x730) = 0;
  reg(kL2 + 0x220) = reg(kL2 + 0x21C);
  reg(kSlcr + 0x008) = 0xDF0D;  // The L2's RAM timing is set in the SLCR, behind its lock.
  reg(kSlcr + 0xA1C) = 0x00020202;
  reg(kSlcr + 0x004) = 0x767B;
  reg(kL2 + 0x100) = 1;
}

}  // namespace
}  // namespace Accept::zynq

extern "C" {

// The caches go first, since the section may be about to become uncached.
__attribute__((weak)) void Xil_SetTlbAttributes(UINTPTR address, u32 attributes) {
  Accept::zynq::map(address, address, attributes);
  accept_write_back_caches();
}

void accept_start_memory() {
  Accept::zynq::start_mmu();
  Accept::zynq::start_l2();
}

void accept_start_program() {
  using Accept::zynq::address_of;
  std::memset(accept_bss_start, 0, address_of(_end) - address_of(accept_bss_start));
  Accept::zynq::clear_on_chip_memory();
#ifdef ACCEPT_STACK_GUARD
  Accept::zynq::guard_against_wrapped_stack();
#endif
  std::atexit(__libc_fini_array);
  __libc_init_array();
  std::exit(__wrap_main());
}
}
