#pragma once

#include "support/files.hpp"

namespace Accept::zynq {

// Says which JTAG adapters are plugged in. Fails if there are some, and we may open none.
std::string check_adapters(const fs::path& root = "/");

}  // namespace Accept::zynq
