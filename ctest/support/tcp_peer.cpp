#include "support/tcp_peer.hpp"

#include <fmt/core.h>
#include <netinet/in.h>

#include <fstream>
#include <sstream>

namespace Accept {

std::optional<uid_t> user_behind(int connection) {
  const auto end_of = [&](auto name_socket) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    name_socket(connection, reinterpret_cast<sockaddr*>(&address), &size);
    return fmt::format("{:08X}:{:04X}", address.sin_addr.s_addr, ntohs(address.sin_port));
  };
  const std::string theirs = end_of(getpeername), ours = end_of(getsockname);
  const std::string mapped_to_ipv6 = fmt::format("{:024X}", htonl(0xFFFF));
  for (const auto& [file, prefix] :
       {std::pair("/proc/net/tcp", std::string()), {"/proc/net/tcp6", mapped_to_ipv6}}) {
    std::ifstream sockets(file);
    for (std::string line, local, remote, unused; std::getline(sockets, line);) {
      uid_t user = 0;
      std::uint64_t inode = 0;
      std::istringstream(line) >> unused >> local >> remote >> unused >> unused >> unused >> unused >> user >>
          unused >> inode;
      if (inode != 0 && local == prefix + theirs && remote == prefix + ours) return user;
    }
  }
  return {};
}

}  // namespace Accept
