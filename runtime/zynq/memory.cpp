// The MMU and the caches. This runs before .bss is cleared, and while an unaligned access still faults.
#include <accept/runtime.h>
#include <xil_mmu.h>

#include <cstdlib>
#include <cstring>

#include "zynq/zynq.hpp"

extern "C" char accept_data_start[], accept_bss_start[];
extern "C" void __libc_init_array();
extern "C" void __libc_fini_array();
extern "C" int __wrap_main();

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

// Kept out of .bss, which is cleared once the tables are in use.
constexpr std::uint32_t kTableAddress = block::kProgramLimit, kPagesAddress = kTableAddress + 0x4000;

void map(std::uint32_t first, std::uint32_t last, std::uint32_t attributes) {
  for (std::uint32_t section = first >> 20; section <= last >> 20; ++section) {
    reg(kTableAddress + section * 4) = attributes ? section << 20 | attributes : 0;
  }
}

void start_mmu() {
  map(0, 0xFFFFFFFF, 0);
  map(block::kDdrStart, run().ddr_size - 1, kNormal);
  map(address_of(accept_code_start), address_of(accept_data_start) - 1, kNormal | kReadOnly);
  map(0x40000000, 0xBFFFFFFF, kDevice);  // The FPGA's two windows.
  map(0xE0000000, 0xE02FFFFF, kDevice);  // Peripherals.
  map(0xF8000000, 0xF8FFFFFF, kDevice);  // System control, and the cores' private registers.
  // On-chip memory is mapped in pages, so that a stack that wraps below 0 finds as little as possible.
  reg(kTableAddress + 0xFFF * 4) = kPagesAddress | 1;
  for (std::uint32_t page = 0xFFF00000; page != 0; page += 0x1000) {
    reg(kPagesAddress + (page >> 12 & 0xFF) * 4) = page >= kOnChipMemory ? page | kNormalPage : 0;
  }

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

void accept_write_back_caches();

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
  std::atexit(__libc_fini_array);
  __libc_init_array();
  std::exit(__wrap_main());
}
}
