// A board on this machine: its lock, its three parts, and recovery when they fail.
#pragma once

#include <mutex>
#include <thread>

#include "boards/lock.hpp"
#include "boards/platform.hpp"

namespace Accept {

// It opens at its first run and stays open, until it is destroyed or another process asks for it.
// One thread at a time may use it.
class Board : public Rig {
 public:
  explicit Board(BoardConfig config) : config_(std::move(config)) {}
  ~Board() override;

  Capture run(const Job& job, const Listener& listener) override;

  // Keeps the board for the next run(), or returns the kBusy capture that run() would.
  std::optional<Capture> lease();

 private:
  enum class Reset { kProcessor, kSystem, kPower };

  void end_lease();
  void give_way();
  void watch_lock(int stop);
  void stop_watching();

  void run_with_recovery(const Job& job, const Listener& listener, Capture& capture);
  void attempt(Reset reset, const Job& job, const Listener& listener, Capture& capture);
  void open(Reset reset, std::uint32_t baud);
  void close();

  BoardConfig config_;
  const BoardPlatform& platform_ = board_platform(config_.platform);
  BoardLock lock_{config_};
  std::thread watcher_;  // Answers those who ask, for as long as we hold the lock.
  Fd watcher_stop_;
  std::mutex mutex_;  // For the next two lines, and for everything while there is no lease.
  bool leased_ = false;
  Deadline asked_at_, refused_at_, may_lock_again_;

  std::unique_ptr<Power> power_;
  std::shared_ptr<Loader> loader_;
  std::shared_ptr<Console> console_;
  bool found_loader_ = false;
};

}  // namespace Accept
