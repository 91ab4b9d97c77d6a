// A board on this machine: its lock, its three parts, and recovery when they fail.
#pragma once

#include <thread>

#include "boards/lock.hpp"
#include "boards/parts.hpp"

namespace Accept {

// It opens at its first run and stays open, until it is destroyed or another process asks for it.
// One thread at a time may call run().
class Board : public Rig {
 public:
  explicit Board(BoardConfig config) : config_(std::move(config)) {}
  ~Board() override;

  Capture run(const Job& job, const Listener& listener) override;

 private:
  enum class Reset { kProcessor, kSystem, kPower };

  bool take_lock();
  void give_way();
  void watch_lock();
  void stop_watching();

  void run_with_recovery(const Job& job, const Listener& listener, Capture& capture);
  void open(Reset reset);
  void close();

  BoardConfig config_;
  BoardLock lock_{config_};
  Deadline may_lock_again_;
  std::thread watcher_;  // Runs only while the board is idle.
  Fd watcher_stop_;

  std::unique_ptr<Power> power_;
  std::shared_ptr<Loader> loader_;
  std::shared_ptr<Console> console_;
  bool found_loader_ = false;
};

}  // namespace Accept
