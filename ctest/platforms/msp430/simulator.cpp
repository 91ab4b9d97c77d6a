// mspdebug's simulator, started anew for each run. Its console device drops some bytes, so the UART's output
// is taken from its tracer.
#include <charconv>

#include "platforms/msp430/mspdebug.hpp"
#include "platforms/msp430/parts.hpp"
#include "support/error.hpp"

namespace Accept::msp430 {
namespace {

constexpr unsigned kTransmit = kSimulatedMachine.uart + 0x0E, kFlags = kSimulatedMachine.uart + 0x1C;

class SimulatedBoard : public Simulator {
 public:
  explicit SimulatedBoard(BoardConfig board) : board_(std::move(board)) {}

  void load(const Image& image) override {
    rest();
    runtime_ = find_runtime(image.job.elf);
    reporting_ = false;
    tool_.emplace(board_, std::vector<std::string>{"sim"}, [] {});
    // Zero is no instruction, so a wild jump stops the simulator. Interrupt 14 cannot be masked.
    tool_->ask_with_file("read",
                         fmt::format(R"(fill 0x200 0xFE00 0
mw {} 02
simio add timer coarse
simio config coarse base {}
simio config coarse irq0 14
simio add timer fine
simio config fine base {}
simio add tracer uart
simio config uart verbose
setbreak 0
)",
                                     kFlags, kSimulatedMachine.coarse_timer, kSimulatedMachine.fine_timer));
    for (unsigned address = 0; address < 16; address += 2) tool_->ask(fmt::format("setwatch {}", address));
    tool_->ask_with_file("load", as_ti_text(image));
  }

  void start() override {
    tool_->run();
    started_ = true;
  }

  void interrupt() override {
    unread_ += sent_in(tool_->halt());
    tool_->end_as_overdue(runtime_);
  }

  double seconds_held_up() const override { return seconds_kept_waiting(tool_->id()); }

  void rest() override {
    started_ = false;
    unread_.clear();
    tool_.reset();
  }

  std::string read(Deadline deadline) override {
    while (started_ && unread_.empty()) {
      if (!tool_->is_running()) report_stop();
      unread_ = sent_in(tool_->follow(deadline));
      if (is_past(deadline)) break;
    }
    return std::exchange(unread_, "");
  }

 private:
  static std::string sent_in(std::string_view trace) {
    static const std::string kWrite = fmt::format("write.w => {:#06x} 0x", kTransmit);
    std::string bytes;
    for (std::size_t at = 0; (at = trace.find(kWrite, at)) != trace.npos;) {
      at += kWrite.size();
      unsigned byte = 0;
      std::from_chars(trace.data() + at, trace.data() + trace.size(), byte, 16);
      bytes += static_cast<char>(byte);
    }
    return bytes;
  }

  // It stops at an invalid instruction, at the breakpoint, or after an access that a watchpoint saw.
  void report_stop() {
    const bool complained = tool_->complained();
    const std::uint16_t pc = tool_->program_counter();
    if (std::exchange(reporting_, true))
      fail<SetupError>("the program overwrote Accept's runtime, and the simulator stopped at {:#06x}", pc);
    if (complained || pc == 0) return tool_->report_stop(runtime_, kInvalidInstruction, pc);
    tool_->report_stop(runtime_, kNullPointer, pc - 1);
  }

  BoardConfig board_;
  std::optional<Mspdebug> tool_;
  Runtime runtime_;
  std::string unread_;
  bool started_ = false, reporting_ = false;
};

}  // namespace

std::unique_ptr<Simulator> open_simulator(const BoardConfig& board) {
  return std::make_unique<SimulatedBoard>(board);
}

}  // namespace Accept::msp430
