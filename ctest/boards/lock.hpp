// One process at a time on a board, among all users of the machine.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "boards/config.hpp"

namespace Accept {

// The lock is a listening socket, so it dies with its holder, a connection to it says who that is,
// and a byte on the connection asks for the board. A socket is not seen from another network namespace, so
// the serial port is locked as well: one byte of it by the holder, and the next by whoever asks.
class BoardLock {
 public:
  explicit BoardLock(const BoardConfig& board) : board_(board) {}

  bool try_take();
  void release();
  bool is_held() const { return !sockets_.empty(); }

  // A port comes and goes with the board's power. False if someone else was first to lock it this time.
  bool try_lock_port();
  void unlock_port();

  // Who holds it, or nothing if it is free. With `ask`, they give it up after their current run.
  std::string holder(bool ask) const;

  // Waits until someone asks for it. False if `stop` has input first.
  bool wait_until_asked(int stop) const;

 private:
  std::vector<std::string> names() const;
  Fd open_port() const;
  bool is_asked_through_port() const;

  const BoardConfig& board_;
  std::vector<Fd> sockets_;
  mutable std::mutex port_mutex_;  // One thread may wait to be asked while another switches the power.
  Fd port_;
};

}  // namespace Accept
