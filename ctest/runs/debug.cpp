#include "runs/debug.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <algorithm>

#include "boards/emulator.hpp"
#include "boards/pool.hpp"
#include "runs/platforms.hpp"
#include "support/error.hpp"

namespace Accept {
namespace {

Fd await_gdb(int port, const fs::path& program) {
  const Fd server(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
  const int on = 1;
  setsockopt(server.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(server.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  checked(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size),
          fmt::format("use port {} (choose another with --port)", port));
  checked(listen(server.get(), 1), "listen for GDB");
  getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size);
  fmt::print(stderr, "Stopped at main. Connect with: gdb-multiarch {} -ex 'target remote 127.0.0.1:{}'\n",
             program.native(), ntohs(address.sin_port));
  return accept_from(server.get());
}

BoardConfig emulator_of(const std::string& model) {
  BoardConfig board;
  for (const Model& known : known_models()) {
    board.model = known;
    if (is_selected(board, model)) return board;
  }
  fail("`accept debug` runs on the emulator, so --board must be a model, and \"{}\" is not", model);
}

}  // namespace

void serve_gdb(const Description& description, int port) {
  Job job = make_job(description, Phase::kTest);
  job.timeout = 0;
  const BoardConfig board = emulator_of(description.board);
  check_fit(job, board);
  const std::optional<std::uint32_t> main_address = find_symbol(job.elf, "main");
  if (!main_address) fail("{} has no symbol main. Is it stripped?", description.program.native());

  find_loader(board);
  Emulator emulator(board.model);
  const Image image = make_image(job, board);
  emulator.load(image);
  const int stub = emulator.stop_at(*main_address);
  const Fd gdb = await_gdb(port, description.program);

  Decoder decoder(image.token);
  for (std::size_t shown = 0; !decoder.done();) {
    const int ready = wait_for_input({emulator.console_fd(), stub, gdb.get()}, Deadline::max());
    const std::string bytes = read_some(ready);
    if (bytes.empty()) return;
    if (ready != emulator.console_fd()) {
      write_all(ready == stub ? gdb.get() : stub, bytes);
    } else if (image.token == 0) {
      write_all(STDOUT_FILENO, bytes);
    } else {
      decoder.feed(bytes);
      const std::string_view text = decoder.transcript().text;
      write_all(STDOUT_FILENO, text.substr(std::exchange(shown, text.size())));
    }
  }
  const Transcript& run = decoder.transcript();
  if (!run.reason.empty()) fmt::print(stderr, "{}\n", run.reason);
  // Tells GDB that the program has exited, or has died of SIGABRT.
  write_all(
      gdb.get(),
      gdb_packet(run.ending == Transcript::Ending::kFault ? "X06" : fmt::format("W{:02x}", run.exit_code)));
  wait_for_input({gdb.get()}, after(1));
}

}  // namespace Accept
