// The board's end of a debugger's connection. `chip` is empty while the board is off.
#pragma once

#include "lab/chip.hpp"

namespace Accept::lab {

class Cable {
 public:
  virtual ~Cable() = default;

  // Takes bytes from the debugger, and returns the answer so far.
  virtual std::string exchange(std::string_view bytes) = 0;
};

// For the stand-ins, in the words of tcl/cable.tcl. The first line must hold `key`.
std::unique_ptr<Cable> make_stand_in_cable(std::optional<Chip>& chip, Faults& faults, std::string key);

// For the real OpenOCD: JTAG pins, in its remote_bitbang protocol. `folder` is the one that it runs in.
std::unique_ptr<Cable> make_jtag_cable(std::optional<Chip>& chip, fs::path folder);

}  // namespace Accept::lab
