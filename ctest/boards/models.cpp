#include "boards/config.hpp"

namespace Accept {

const std::vector<Model>& known_models() {
  constexpr std::uint32_t k33MHz = 33'333'333, k50MHz = 50'000'000, k650MHz = 650'000'000,
                          k667MHz = 666'666'660;
  // Digilent's on-board adapters share one pin layout, and differ in their USB product names.
  static const std::vector<std::string> kFt2232{"adapter driver ftdi", "ftdi vid_pid 0x0403 0x6010",
                                                "ftdi channel 0", "ftdi layout_init 0x0088 0x008b",
                                                "reset_config none"};
  static const std::vector<std::string> kSmt2{"source [find interface/ftdi/digilent_jtag_smt2.cfg]"};
  // The plain SMT2 layout hangs an SMT2-NC. OpenOCD's file for that one insists on a product name.
  static const std::vector<std::string> kSmt2Nc{"adapter driver ftdi", "ftdi vid_pid 0x0403 0x6014",
                                                "ftdi channel 0", "ftdi layout_init 0x00e8 0x60eb",
                                                "reset_config none"};
  static const std::vector<Model> kModels{
      // Name, parts, console UART, DDR, PS clock, CPU clock, adapter.
      {"zc702", {"7z020"}, 1, 1024, k33MHz, k667MHz, kFt2232},
      {"zc706", {"7z045"}, 1, 1024, k33MHz, k667MHz, kSmt2Nc},
      {"zedboard", {"7z020"}, 1, 512, k33MHz, k667MHz, kSmt2},
      {"zybo-z7", {"7z010", "7z020"}, 1, 1024, k33MHz, k667MHz, kFt2232},
      {"zybo-z7-10", {"7z010"}, 1, 1024, k33MHz, k667MHz, kFt2232},
      {"zybo-z7-20", {"7z020"}, 1, 1024, k33MHz, k667MHz, kFt2232},
      {"arty-z7", {"7z010", "7z020"}, 0, 512, k50MHz, k650MHz, kFt2232},
      {"arty-z7-10", {"7z010"}, 0, 512, k50MHz, k650MHz, kFt2232},
      {"arty-z7-20", {"7z020"}, 0, 512, k50MHz, k650MHz, kFt2232},
      {"pynq-z1", {"7z020"}, 0, 512, k50MHz, k650MHz, kFt2232},
      {"pynq-z2", {"7z020"}, 0, 512, k50MHz, k650MHz, kFt2232},
      {"custom", {}, 1, 512, k33MHz, k667MHz, {}},
  };
  return kModels;
}

}  // namespace Accept
