// All the boards that a user has. Any number of threads may run jobs; each waits for a board that suits it.
#pragma once

#include <condition_variable>
#include <mutex>

#include "boards/config.hpp"
#include "boards/job.hpp"

namespace Accept {

// Whether a BOARD setting, which is a name, a model or empty, admits this board.
bool is_selected(const BoardConfig& board, std::string_view selector);

class Pool : public Rig {
 public:
  explicit Pool(const std::vector<BoardConfig>& boards);

  Capture run(const Job& job, const Listener& listener) override;

 private:
  struct Slot {
    BoardConfig config;
    std::unique_ptr<Rig> rig;
    bool in_use = false;
    bool set_aside = false;  // Recovery failed, so it is used only if no other board suits.
    bool used = false;
    std::string bitstream_hash{};
  };

  std::vector<Slot*> suitable(const Job& job, Capture& objection);
  Capture run_on_one(std::vector<Slot*>& slots, const Job& job, const Listener& listener);

  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace Accept
