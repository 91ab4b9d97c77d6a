// Each request is a line, "verb number argument". The answer is "ok number", or the word for a refusal.
#include <fmt/core.h>

#include <sstream>

#include "lab/cable.hpp"
#include "platforms/zynq/image.hpp"

namespace Accept::lab {
namespace {

class StandInCable : public Cable {
 public:
  StandInCable(std::optional<Chip>& chip, Faults& faults, std::string key)
      : chip_(chip), faults_(faults), key_(std::move(key)) {}

  std::string exchange(std::string_view bytes) override {
    pending_ += bytes;
    std::string answers;
    for (std::size_t end = 0; (end = pending_.find('\n')) != pending_.npos; pending_.erase(0, end + 1)) {
      std::istringstream line(pending_.substr(0, end));
      std::string verb, argument;
      std::uint32_t number = 0;
      std::getline(line >> verb >> number >> std::ws, argument);
      try {
        answers += fmt::format("ok {}\n", serve(verb, number, argument));
      } catch (const Refusal& refusal) {
        answers += fmt::format("{}\n", refusal.what());
      }
    }
    return answers;
  }

 private:
  std::uint32_t serve(const std::string& verb, std::uint32_t number, const std::string& argument) {
    // Anyone on this machine can reach a TCP port, and Tcl has no other kind.
    if (verb == key_) folder_ = argument;
    if (folder_.empty()) throw std::runtime_error("a stranger is on the cable");
    if (!chip_) throw Refusal("no-power");
    if (verb == "read") return chip_->read(number);
    if (verb == "elf") return load_elf(contents(argument));
    if (verb == "is-running") return chip_->running;
    if (verb == "find" && chip_->bus_hung) throw Refusal("hung-bus");
    if (verb == "program") chip_->program_fpga(contents(argument));
    if (verb == "halt") chip_->halt();
    if (verb == "reset-processor") chip_->reset_processor();
    if (verb == "reset-system") chip_->reset_system();
    if (verb == "boot") {
      chip_->clear_fpga();
      chip_->running = true;
    }
    if (verb == "write") {
      const std::uint32_t value = std::stoul(argument);
      chip_->write(number, {reinterpret_cast<const char*>(&value), sizeof value});
    }
    if (verb == "data") chip_->write(number, contents(argument), false);
    if (verb == "resume") chip_->resume(entry_, folder_);
    return 0;
  }

  std::string contents(const std::string& name) const {
    if (!fs::is_regular_file(folder_ / name)) throw Refusal("no-file");
    return read_file(folder_ / name);
  }

  std::uint32_t load_elf(const std::string& elf) {
    for (const Fault fault : {Fault::kHungLoader, Fault::kLoaderExit, Fault::kUnraisedError}) {
      if (faults_.strikes(fault)) throw Refusal(fault_names()[static_cast<int>(fault)]);
    }
    const Program program = read_program(elf);
    const bool has_runtime = zynq::runtime_id(elf).has_value();
    for (const Program::Segment& segment : program.segments)
      chip_->write(segment.address, segment.bytes, segment.is_code || !has_runtime);
    return entry_ = program.entry;
  }

  std::optional<Chip>& chip_;
  Faults& faults_;
  std::string key_, pending_;
  fs::path folder_;
  std::uint32_t entry_ = 0;
};

}  // namespace

std::unique_ptr<Cable> make_stand_in_cable(std::optional<Chip>& chip, Faults& faults, std::string key) {
  return std::make_unique<StandInCable>(chip, faults, std::move(key));
}

}  // namespace Accept::lab
