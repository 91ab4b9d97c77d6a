// A Zynq's scan chain. Bits go in at the ARM debug port, and come out of the FPGA's port.
#include "lab/cable.hpp"
#include "lab/debug_port.hpp"

namespace Accept::lab {
namespace {

// The IR column has the same steps as the DR column, so a state is a step and a column.
enum Step { kReset, kIdle, kSelect, kCapture, kShift, kExit1, kPause, kExit2, kUpdate };
constexpr Step kNextStep[][2] = {{kIdle, kReset},  {kIdle, kSelect},  {kCapture, kSelect},
                                 {kShift, kExit1}, {kShift, kExit1},  {kPause, kUpdate},
                                 {kPause, kExit2}, {kShift, kUpdate}, {kIdle, kSelect}};

constexpr unsigned kDpAccess = 0xA, kApAccess = 0xB, kArmIdcode = 0xE;
constexpr unsigned kConfigurationIn = 0x05, kFpgaIdcode = 0x09, kProgram = 0x0B;

struct ShiftRegister {
  std::uint64_t bits = 0;
  int length = 1;

  bool shift(bool in) {
    const bool out = bits & 1;
    bits = bits >> 1 | std::uint64_t{in} << (length - 1);
    return out;
  }
};

class JtagCable : public Cable {
 public:
  JtagCable(std::optional<Chip>& chip, fs::path folder) : chip_(chip), port_(chip, std::move(folder)) {}

  // A digit sets TCK, TMS and TDI, and 'R' reads TDO.
  std::string exchange(std::string_view bytes) override {
    std::string answer;
    for (const char command : bytes) {
      if (command == 'R') answer += !chip_ || fpga_.bits & 1 ? '1' : '0';
      if (command < '0' || command > '7') continue;
      const bool clock = command & 4;
      if (!std::exchange(clock_, clock) && clock && chip_) tick(command & 2, command & 1);
    }
    return answer;
  }

 private:
  void tick(bool tms, bool tdi) {
    if (step_ == kCapture) capture();
    if (step_ == kShift) {
      const bool between = arm_.shift(tdi);
      fpga_.shift(between);
      if (!in_ir_ && fpga_instruction_ == kConfigurationIn) configure(between);
    }
    const Step last =
        std::exchange(step_, step_ == kSelect && tms && in_ir_ ? kReset : kNextStep[step_][tms]);
    if (step_ == kSelect) in_ir_ = last == kSelect;
    if (step_ == kUpdate) in_ir_ ? update_instructions() : update_data();
    if (step_ == kReset) std::tie(arm_instruction_, fpga_instruction_) = std::pair(kArmIdcode, kFpgaIdcode);
  }

  bool is_port_selected() const { return arm_instruction_ == kDpAccess || arm_instruction_ == kApAccess; }

  void capture() {
    constexpr unsigned kAcknowledged = 2;
    arm_ = in_ir_ ? ShiftRegister{1, 4} : ShiftRegister{};
    fpga_ = in_ir_ ? ShiftRegister{1, 6} : ShiftRegister{};
    if (in_ir_) return;
    if (arm_instruction_ == kArmIdcode) arm_ = {0x4BA00477, 32};
    if (is_port_selected()) arm_ = {std::uint64_t{result_} << 3 | kAcknowledged, 35};
    if (fpga_instruction_ == kFpgaIdcode) fpga_ = {chip_->idcode(), 32};
  }

  void update_instructions() {
    arm_instruction_ = arm_.bits;
    fpga_instruction_ = fpga_.bits;
    if (fpga_instruction_ == kProgram) chip_->clear_fpga();
  }

  void update_data() try {
    if (is_port_selected())
      result_ =
          port_.access(arm_instruction_ == kApAccess, (arm_.bits & 6) << 1, arm_.bits & 1, arm_.bits >> 3);
    if (!bitstream_.empty()) chip_->program_fpga(std::exchange(bitstream_, ""));
  } catch (const Refusal&) {
    // JTAG has no way to say so.
  }

  // The sync word says where bytes begin.
  void configure(bool bit) {
    window_ = window_ << 1 | bit;
    if (!bitstream_.empty() && ++bit_count_ % 8 == 0) bitstream_ += static_cast<char>(window_);
    if (bitstream_.empty() && window_ == 0xAA995566)
      std::tie(bitstream_, bit_count_) = std::pair("\xAA\x99\x55\x66", 0);
  }

  std::optional<Chip>& chip_;
  DebugPort port_;
  Step step_ = kReset;
  bool in_ir_ = false, clock_ = false;
  ShiftRegister arm_, fpga_;
  unsigned arm_instruction_ = kArmIdcode, fpga_instruction_ = kFpgaIdcode;
  std::uint32_t result_ = 0, window_ = 0, bit_count_ = 0;
  std::string bitstream_;
};

}  // namespace

std::unique_ptr<Cable> make_jtag_cable(std::optional<Chip>& chip, fs::path folder) {
  return std::make_unique<JtagCable>(chip, std::move(folder));
}

}  // namespace Accept::lab
