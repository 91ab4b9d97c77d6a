// Opens the driver as on silicon. The emulator's EMIO pins read as zero, like those of an empty FPGA.
#include "fpga/driver.hpp"
#include "fpga/zynq/buses.hpp"

int main() {
  static Accept::hardware::BoardBus bus;
  static Accept::hardware::Staging staging;
  const Accept::hardware::Driver driver(bus, staging);
}
