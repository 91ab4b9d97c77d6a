// All the boards that a user has. Any number of threads may run jobs; each waits for a board that suits it.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "boards/config.hpp"
#include "boards/job.hpp"

namespace Accept {

// Whether a BOARD setting, which is a name, a model or empty, admits this board.
bool is_selected(const BoardConfig& board, std::string_view selector);

// What choosing a board needs to know of a job's bitstream.
struct DesignFacts {
  std::string hash, part;
  bool has_ps7_init = false;
};

class Pool : public Rig {
 public:
  explicit Pool(const std::vector<BoardConfig>& boards);

  Capture run(const Job& job, const Listener& listener) override;

  // Called again and again while a job waits for a board. It may throw, to take the job back.
  std::function<void()> while_waiting = [] {};

 private:
  struct Slot {
    BoardConfig config;
    std::unique_ptr<Rig> rig;
    bool in_use = false;
    bool set_aside = false;  // Recovery failed, so it is used only if no other board suits.
    bool used = false;
    std::string bitstream_hash{};
  };

  DesignFacts facts_of(const Job& job);
  std::vector<Slot*> suitable(const Job& job, const DesignFacts& design, Capture& objection);
  Capture run_on_one(std::vector<Slot*>& slots, const Job& job, const std::string& bitstream_hash,
                     const Listener& listener);

  std::vector<Slot> slots_;
  std::map<std::string, DesignFacts> designs_;  // By hash. Unpacking an archive would be most of a short run.
  std::mutex mutex_;
  std::condition_variable freed_;
};

}  // namespace Accept
