#include "lab/debug_port.hpp"

namespace Accept::lab {
namespace {

// A core's debug registers.
constexpr std::uint32_t kDidr = 0x00, kDtrRx = 0x80, kItr = 0x84, kDscr = 0x88, kDtrTx = 0x8C, kDrcr = 0x90;
constexpr std::uint32_t kPrsr = 0x314, kCpuId = 0xD00;
constexpr std::uint32_t kThumb = 0x20;

// In this mode each use of the data registers runs the last instruction again.
bool is_fast(std::uint32_t dscr) { return (dscr >> 20 & 3) == 2; }

}  // namespace

std::uint32_t DebugPort::access(bool is_access_port, std::uint32_t offset, bool is_read,
                                std::uint32_t value) {
  constexpr std::uint32_t kControl = 4, kSelect = 8, kPowerRequests = 0x50000000, kStickyError = 0x20;
  if (is_access_port) return chip_->bus_hung ? 0 : access_port((select_ & 0xF0) | offset, is_read, value);
  if (!is_read && offset == kControl) power_requests_ = value & kPowerRequests;
  if (!is_read && offset == kSelect) select_ = value;
  return offset == kControl ? power_requests_ * 3 | (chip_->bus_hung ? kStickyError : 0) : 0;
}

std::uint32_t DebugPort::access_port(std::uint32_t offset, bool is_read, std::uint32_t value) {
  constexpr std::uint32_t kCsw = 0x00, kTar = 0x04, kData = 0x0C, kLastBanked = 0x1C, kIdr = 0xFC;
  const std::uint32_t port = select_ >> 24;  // The first is the system bus, and the second the debug bus.
  if (offset == kIdr) return port == 0 ? 0x44770001 : port == 1 ? 0x24770002 : 0;
  if (port != 1 || offset > kLastBanked) return 0;
  if (offset == kCsw && !is_read) increments_ = (value >> 4 & 3) == 1;
  if (offset == kTar && !is_read) address_ = value;
  if (offset < kData) return offset == kCsw ? 0x42 | increments_ << 4 : address_;

  const std::uint32_t address = offset == kData ? address_ : (address_ & ~0xFU) | (offset & 0xC);
  if (offset == kData && increments_) address_ += 4;
  Core& core = cores_[address >> 13 & 1];
  if (is_read) return read_register(core, address & 0xFFF);
  write_register(core, address & 0xFFF, value);
  return 0;
}

std::uint32_t DebugPort::read_register(Core& core, std::uint32_t offset) {
  constexpr std::uint32_t kRestarted = 2, kInstructionDone = 1 << 24, kOutputFull = 1 << 29 | 1 << 26;
  switch (offset) {
    case kDidr:
      return 0x35137030;
    case kCpuId:
      return 0x413FC090;
    case kPrsr:
      return 1;  // Powered.
    case kDscr:
      return core.control | (is_first(core) ? !chip_->running : core.halted) | kRestarted |
             core.aborted << 6 | kInstructionDone | (core.has_output ? kOutputFull : 0);
    case kDtrTx: {
      const std::uint32_t value = core.from_core;
      core.has_output = false;
      if (is_fast(core.control)) execute(core);
      return value;
    }
    default:
      return 0;
  }
}

void DebugPort::write_register(Core& core, std::uint32_t offset, std::uint32_t value) {
  constexpr std::uint32_t kWritable = 0x0030FC00, kHalt = 1, kRestart = 2, kClearAborts = 4;
  if (offset == kDscr) core.control = value & kWritable;
  if (offset == kDtrRx) core.to_core = value;
  if (offset == kItr) core.instruction = value;
  if (offset == (is_fast(core.control) ? kDtrRx : kItr)) execute(core);
  if (offset != kDrcr) return;
  if (value & kClearAborts) core.aborted = false;
  if (value & kHalt) is_first(core) ? chip_->halt() : void(core.halted = true);
  if (value & kRestart) {
    if (!is_first(core)) throw std::runtime_error("the second core was resumed, with nothing to run");
    const bool is_thumb = core.cpsr & kThumb;
    chip_->resume((core.r[15] & ~1U) | is_thumb, folder_);
  }
}

void DebugPort::execute(Core& core) {
  const std::uint32_t code = core.instruction;
  const bool is_load = code >> 20 & 1;
  std::uint32_t& target = core.r[code >> 12 & 15];
  if ((code & 0x0F000010) == 0x0E000010) return move_coprocessor(core);
  if ((code & 0x0FFF0FFF) == 0x010F0000) target = core.cpsr;             // MRS
  if ((code & 0x0FF0FFF0) == 0x0120F000) core.cpsr = core.r[code & 15];  // MSR
  if ((code & 0x0FFF0FF0) == 0x01A00000) target = core.r[code & 15];     // MOV
  if (code == 0xE12FFF10) {                                              // BX r0
    core.r[15] = core.r[0];
    core.cpsr = (core.cpsr & ~kThumb) | (core.r[0] & 1 ? kThumb : 0);
  }
  // The loads and stores, all at r0, which they advance.
  switch (code & ~(1U << 20)) {
    case 0xE4801004:
      return transfer(core, is_load, 4, target);
    case 0xE0C010B2:
      return transfer(core, is_load, 2, target);
    case 0xE4C01001:
      return transfer(core, is_load, 1, target);
    case 0xECA05E01:
      core.has_output = is_load;
      return transfer(core, is_load, 4, is_load ? core.from_core : core.to_core);
  }
}

void DebugPort::move_coprocessor(Core& core) {
  constexpr std::uint32_t kDataRegister = 0x00000E05, kSctlr = 0x00010F00, kMpidr = 0x00000FA0;
  const std::uint32_t name = core.instruction & 0x00EF0FEF;
  const bool is_read = core.instruction >> 20 & 1;
  std::uint32_t& target = core.r[core.instruction >> 12 & 15];
  if (name == kDataRegister) {
    is_read ? target = core.to_core : core.from_core = target;
    core.has_output |= !is_read;
  } else if (name == kSctlr && is_first(core)) {
    is_read ? target = chip_->mmu_on : chip_->mmu_on = target & 1;
  } else if (name == kMpidr) {
    target = 0x80000000 | !is_first(core);
  } else {
    is_read ? target = core.coprocessor[name] : core.coprocessor[name] = target;
  }
}

void DebugPort::transfer(Core& core, bool is_load, std::size_t size, std::uint32_t& value) try {
  if (is_load) value = chip_->read(core.r[0]);
  if (!is_load) chip_->write(core.r[0], {reinterpret_cast<const char*>(&value), size});
  core.r[0] += size;
} catch (const Refusal&) {
  core.aborted = true;
}

}  // namespace Accept::lab
