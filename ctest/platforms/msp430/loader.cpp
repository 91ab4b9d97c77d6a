// A board's loader. One mspdebug stays connected, since the chip would start to run if it let go.
#include "platforms/msp430/mspdebug.hpp"
#include "platforms/msp430/parts.hpp"

namespace Accept::msp430 {
namespace {

std::vector<std::string> arguments_for(const BoardConfig& board) {
  const std::string& driver = board.property("driver");
  if (board.cable.empty()) return {driver};
  const bool is_port = driver == "tilib" || board.cable.starts_with('/');  // tilib ignores a serial number.
  return {is_port ? "-d" : "-s", board.cable, driver};
}

class Probe : public Loader {
 public:
  explicit Probe(BoardConfig board) : board_(std::move(board)) {}

  void load(const Image& image) override {
    if (!tool_) tool_.emplace(board_, arguments_for(board_), [this] { meanwhile(); });
    tool_->halt();
    runtime_ = find_runtime(image.job.elf);
    const std::string text = as_ti_text(image);
    tool_->ask_with_file("prog", text);
    tool_->ask_with_file("verify", text);
  }

  void start() override { tool_->run(); }
  void interrupt() override { tool_->end_as_overdue(runtime_); }
  void rest() override { tool_->halt(); }
  void check_chip() override { tool_->program_counter(); }

 private:
  BoardConfig board_;
  std::optional<Mspdebug> tool_;
  Runtime runtime_;
};

}  // namespace

std::unique_ptr<Loader> open_loader(const BoardConfig& board) { return std::make_unique<Probe>(board); }

}  // namespace Accept::msp430
