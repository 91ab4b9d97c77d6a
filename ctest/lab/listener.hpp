// Where the lab's servers listen. Nothing outside this machine can reach either kind.
#pragma once

#include "support/files.hpp"

namespace Accept::lab {

// On a free port of 127.0.0.1.
struct LoopbackListener {
  LoopbackListener();
  Fd fd;
  int port;
};

Fd listen_at(const fs::path& socket_file);

}  // namespace Accept::lab
