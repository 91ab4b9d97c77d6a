// One process at a time on a board, among all users of the machine.
#pragma once

#include <string>
#include <vector>

#include "boards/config.hpp"

namespace Accept {

// The lock is a listening socket, so it dies with its holder, a connection to it says who that is,
// and a byte on the connection asks for the board.
class BoardLock {
 public:
  explicit BoardLock(const BoardConfig& board) : board_(board) {}

  bool try_take();
  void release() { sockets_.clear(); }
  bool is_held() const { return !sockets_.empty(); }

  // Who holds it, or nothing if it is free. With `ask`, they give it up after their current run.
  std::string holder(bool ask) const;

  // Waits until someone asks for it. False if `stop` has input first.
  bool wait_until_asked(int stop) const;

 private:
  std::vector<std::string> names() const;

  const BoardConfig& board_;
  std::vector<Fd> sockets_;
};

}  // namespace Accept
