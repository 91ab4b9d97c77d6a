// The UART. Waiting for it never counts as the program's time.
#include <accept/zynq.h>
#include <stdio_ext.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "core/port.hpp"
#include "zynq/console_ring.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq {
namespace {

constexpr std::uint32_t kControl = 0x00, kMode = 0x04, kInterruptDisable = 0x0C, kBaudGenerator = 0x18;
constexpr std::uint32_t kStatus = 0x2C, kFifo = 0x30, kBaudDivider = 0x34;
constexpr std::uint32_t kTransmitEmpty = 1 << 3, kTransmitActive = 1 << 11;
constexpr std::size_t kFifoSize = 16;  // QEMU's. Silicon has 64.

std::uint32_t uart;
std::size_t held;  // Bytes in the console buffer.
std::uint64_t printed;
unsigned wire_users;
std::uint32_t cpsr_before_wire;
bool has_ring;
char ring[console_ring::kSize];
std::uint32_t ring_written;
wire::LineBuffer line_buffer;
alignas(wire::Writer) char writer_storage[sizeof(wire::Writer)];

wire::Writer* writer() { return std::launder(reinterpret_cast<wire::Writer*>(writer_storage)); }
char* console_buffer() { return at<char>(run().end); }

void send_by_uart(const char* bytes, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    // A FIFO's worth at a time: it has no way to say how much room is left.
    while (i % kFifoSize == 0 && !(reg(uart + kStatus) & kTransmitEmpty)) continue;
    reg(uart + kFifo) = static_cast<unsigned char>(bytes[i]);
  }
}

volatile console_ring::Control& ring_control() {
  return *at<console_ring::Control>(console_ring::kControlAddress);
}

void put_in_ring(const char* bytes, std::size_t size) {
  const std::size_t start = ring_written % console_ring::kSize,
                    first = std::min<std::size_t>(size, console_ring::kSize - start);
  std::memcpy(ring + start, bytes, first);
  std::memcpy(ring, bytes + first, size - first);
  ring_written += size;
}

void send_by_ring(const char* bytes, std::size_t size) {
  constexpr std::size_t kLongestPiece = console_ring::kSize / 4;
  for (std::size_t piece = 0; size > 0; bytes += piece, size -= piece) {
    piece = std::min(size, kLongestPiece);
    const char length[] = {static_cast<char>(piece), static_cast<char>(piece >> 8)};
    while (ring_written - ring_control().taken > console_ring::kSize - sizeof length - piece) continue;
    put_in_ring(length, sizeof length);
    put_in_ring(bytes, piece);
    asm volatile("dmb" ::: "memory");
    ring_control().written = ring_written;
    send_by_uart(&console_ring::kNextPiece, 1);
  }
}

void transmit(const char* bytes, std::size_t size) { (has_ring ? send_by_ring : send_by_uart)(bytes, size); }

// baud = reference / (generator * (divider + 1))
void set_baud(std::uint32_t baud) {
  const std::uint32_t wanted = (uart_reference_hz() + baud / 2) / baud;
  std::uint32_t least_error = ~0U;
  for (std::uint32_t divisor = 5; divisor <= 255 && least_error > 0; ++divisor) {
    const std::uint32_t generator = (wanted + divisor / 2) / divisor;
    const std::uint32_t error = std::abs(static_cast<int>(generator * divisor - wanted));
    if (generator < 1 || generator > 0xFFFF || error >= least_error) continue;
    least_error = error;
    reg(uart + kBaudGenerator) = generator;
    reg(uart + kBaudDivider) = divisor - 1;
  }
}

}  // namespace

void start_console() {
  constexpr std::uint32_t kBothOff = 0x28, kResetAndBothOn = 0x117, kEightBitsNoParity = 0x20;
  uart = 0xE0000000 + run().uart * 0x1000;
  reg(uart + kControl) = kBothOff;
  reg(uart + kInterruptDisable) = 0x1FFF;
  reg(uart + kMode) = kEightBitsNoParity;
  set_baud(run().baud);
  reg(uart + kControl) = kResetAndBothOn;
  has_ring = run().emulated_cpu_hz != 0 && ring_control().offer == console_ring::kOffered;
  if (has_ring) ring_control().address = address_of(ring);
  new (writer_storage) wire::Writer(transmit, run().token, &line_buffer);
}

std::uint32_t uart_address() { return uart; }

void print(const char* bytes, std::size_t size) {
  printed += size;
  if (core::in_region() && size <= block::kConsoleBufferSize - held) {
    std::memcpy(console_buffer() + held, bytes, size);
    asm volatile("" ::: "memory");  // The deadline may come between the two.
    held += size;
  } else {
    port::Wire()->text(bytes, size);
  }
}

bool is_console_lossless() { return has_ring; }

void wait_until_sent() {
  while ((reg(uart + kStatus) & (kTransmitEmpty | kTransmitActive)) != kTransmitEmpty) continue;
}

}  // namespace Accept::zynq

namespace Accept::port {

Wire::Wire() {
  using namespace zynq;
  std::uint32_t cpsr = 0;
  asm volatile("mrs %0, cpsr; cpsid i" : "=r"(cpsr)::"memory");
  if (wire_users++ == 0) cpsr_before_wire = cpsr;
  accept_clock_pause();
  writer()->text(console_buffer(), held);
  held = 0;
}

Wire::~Wire() {
  constexpr std::uint32_t kInterruptsMasked = 0x80;
  accept_clock_resume();
  if (--zynq::wire_users == 0 && !(zynq::cpsr_before_wire & kInterruptsMasked)) {
    asm volatile("cpsie i" ::: "memory");
  }
}

wire::Writer* Wire::operator->() const { return zynq::writer(); }

std::uint64_t console_size() { return zynq::printed + __fpending(stdout); }

void region_ended() {
  if (zynq::held > 0) const Wire flush;
}

}  // namespace Accept::port

// A BSP's xil_printf() and print() write through this; straight to the UART they would break the checksum.
extern "C" void outbyte(char c) { Accept::zynq::print(&c, 1); }
