#include "lab/listener.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/un.h>

#include "support/error.hpp"

namespace Accept::lab {
namespace {

template <class Address>
Fd listen_on(int family, const Address& address) {
  Fd fd(checked(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
  checked(bind(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "name a socket");
  checked(listen(fd.get(), SOMAXCONN), "listen on a socket");
  return fd;
}

}  // namespace

LoopbackListener::LoopbackListener() {
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  fd = listen_on(AF_INET, address);
  socklen_t size = sizeof address;
  getsockname(fd.get(), reinterpret_cast<sockaddr*>(&address), &size);
  port = ntohs(address.sin_port);
  const int on = 1;
  setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

Fd listen_at(const fs::path& socket_file) {
  sockaddr_un address{AF_UNIX, {}};
  if (socket_file.native().size() >= sizeof address.sun_path)
    fail("{} is too long for a socket's name. Set TMPDIR to a shorter path.", socket_file.native());
  socket_file.native().copy(address.sun_path, sizeof address.sun_path);
  return listen_on(AF_UNIX, address);
}

}  // namespace Accept::lab
