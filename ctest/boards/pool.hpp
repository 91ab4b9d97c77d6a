// All the boards that a user has. It alone decides which board runs a job, and when one is set aside.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "boards/config.hpp"
#include "boards/job.hpp"

namespace Accept {

// Whether a BOARD setting, which is a name, a model or empty, admits this board.
bool is_selected(const BoardConfig& board, std::string_view selector);

// The places of the boards that a job may have, by its platform, BOARD and design. If there is none,
// `why_not` says so.
std::vector<std::size_t> boards_for(const Job& job, const std::vector<BoardConfig>& boards, Capture& why_not);

// Any number of threads may run jobs. Each waits for a board that suits it.
class Pool : public Rig {
 public:
  explicit Pool(std::vector<BoardConfig> boards);

  Capture run(const Job& job, const Listener& listener) override;

  // For a caller with a series of jobs for one design: it is done with one, and turns to the next. Either may
  // be empty. The pool then keeps that design on as many boards as have been asked for it, and loads it on no
  // more.
  void change_wanted_design(const std::string& from_hash, const std::string& to_hash);

 private:
  struct Slot {
    const BoardConfig& config;
    std::unique_ptr<Rig> rig;
    bool in_use = false;
    bool set_aside = false;  // Recovery failed, so it is used only if no other board suits.
    bool is_open = false;
    bool is_held = false;  // By another process, when we last asked.
    std::string design{};
    Deadline freed_at{};
  };

  std::vector<Slot*> suitable(const Job& job, Capture& why_not);
  bool has_wanted_design(const Slot& slot) const;
  bool may_take(const Slot& slot, const std::vector<Slot*>& candidates, const std::string& design) const;
  Capture run_on_one(std::vector<Slot*>& slots, const Job& job, const Listener& listener);

  const std::vector<BoardConfig> boards_;
  std::vector<Slot> slots_;
  std::multiset<std::string> wanted_designs_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace Accept
