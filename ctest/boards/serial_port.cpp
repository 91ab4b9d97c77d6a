#include <fcntl.h>
#include <libserialport.h>

#include <thread>

#include "boards/parts.hpp"
#include "support/error.hpp"

namespace Accept {
namespace {

std::string last_port_error() {
  const std::unique_ptr<char, void (*)(char*)> message(sp_last_error_message(), sp_free_error_message);
  return message.get();
}

class SerialPort : public Console {
 public:
  SerialPort(std::string path, std::uint32_t baud) : path_(std::move(path)), baud_(baud) {
    // libserialport 0.1.1 does not follow symbolic links, and its own messages lack the system's reason.
    const Fd probe(open(path_.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    if (!probe && errno == EACCES) {
      fail<SetupError>(
          "cannot open the serial port {}: {}. Join its group (`sudo adduser $USER dialout`) and log in "
          "again.",
          path_, std::strerror(errno));
    }
    if (!probe && errno == EBUSY)
      fail<SetupError>("another program has the serial port {} to itself. Close it.", path_);
    if (!probe) fail<LinkError>("cannot open the serial port {}: {}", path_, std::strerror(errno));
    sp_port* port = nullptr;
    if (sp_get_port_by_name(fs::canonical(path_).c_str(), &port) != SP_OK)
      fail<SetupError>("{} is not a serial port. `ls /dev/serial/by-id` lists the ports.", path_);
    port_.reset(port);
    require(sp_open(port, SP_MODE_READ_WRITE), "open");
    require(sp_get_port_handle(port, &fd_), "open");
    fcntl(fd_, F_SETFD, FD_CLOEXEC);
    require(sp_set_baudrate(port, static_cast<int>(baud)), "set the baud rate of");
    require(sp_set_bits(port, 8), "set up");
    require(sp_set_parity(port, SP_PARITY_NONE), "set up");
    require(sp_set_stopbits(port, 1), "set up");
    require(sp_set_flowcontrol(port, SP_FLOWCONTROL_NONE), "set up");
    require(sp_flush(port, SP_BUF_BOTH), "flush");
  }

  std::string read(Deadline deadline) override {
    if (wait_for_input({fd_}, deadline) < 0) return {};
    char bytes[1 << 16];
    const int size = sp_nonblocking_read(port_.get(), bytes, sizeof bytes);
    // A port that was unplugged is always ready and always empty.
    if (size < 0 || (size == 0 && sp_input_waiting(port_.get()) < 0))
      fail<LinkError>("the serial port {} went away", path_);
    return {bytes, static_cast<std::size_t>(size)};
  }

  void answer(std::string_view bytes) override {
    const auto milliseconds = static_cast<unsigned>(5000 + bytes.size() * 20'000 / baud_);
    if (sp_blocking_write(port_.get(), bytes.data(), bytes.size(), milliseconds) != std::ssize(bytes))
      fail<LinkError>("cannot write to the serial port {}", path_);
  }

 private:
  static void close_port(sp_port* port) {
    sp_close(port);
    sp_free_port(port);
  }

  void require(sp_return result, std::string_view action) const {
    if (result == SP_OK) return;
    fail<LinkError>("cannot {} the serial port {}: {}", action, path_,
                    result == SP_ERR_FAIL ? last_port_error() : "not supported");
  }

  std::string path_;
  std::uint32_t baud_;
  std::unique_ptr<sp_port, void (*)(sp_port*)> port_{nullptr, close_port};
  int fd_ = -1;
};

}  // namespace

std::unique_ptr<Console> open_serial_port(const std::string& path, std::uint32_t baud, double patience) {
  // After power-on the node appears first, and udev then sets its permissions and links.
  for (const Deadline deadline = after(patience);; std::this_thread::sleep_until(after(kPollSeconds))) {
    try {
      return std::make_unique<SerialPort>(path, baud);
    } catch (const std::exception&) {
      if (is_past(deadline)) throw;
    }
  }
}

}  // namespace Accept
