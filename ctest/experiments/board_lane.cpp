// Zynq runs: a thread for each board, which finishes all that needs its bitstream before it takes another.
#include <algorithm>
#include <condition_variable>
#include <list>
#include <set>

#include "boards/pool.hpp"
#include "experiments/lane.hpp"
#include "experiments/runner.hpp"
#include "support/error.hpp"

namespace Accept::experiments {
namespace {

// A second board takes up a bitstream that another has only if there is this much left to do with it.
constexpr double kWorthProgrammingSeconds = 30;
constexpr int kMostRigErrorsInARow = 2;

// Empty if the trial leaves the FPGA alone. Another ps7_init means programming it again.
std::string design_of(const Trial& trial) {
  const std::string& bitstream = trial.identity.bitstream_hash;
  return bitstream.empty() ? "" : bitstream + trial.description.ps7_init.native();
}

// Takes a run back from a board that another user holds.
struct HandedOver : Cancelled {};

class BoardLane : public Lane {
 public:
  BoardLane(std::vector<BoardConfig> boards, Foresight foresight, Session& session)
      : foresight_(std::move(foresight)), session_(session) {
    for (BoardConfig& board : boards) seats_.emplace_back(std::move(board));
  }

  void run(const std::vector<Trial*>& trials) override {
    for (Trial* const trial : trials) enqueue(*trial);
    is_training_ = !trials.empty() && trials.front()->phase == Phase::kTraining;
    if (!queue_.empty()) session_.in_parallel(seats_.size(), [&](std::size_t seat) { work(seats_[seat]); });
  }

 private:
  struct Seat {
    explicit Seat(BoardConfig config) : board(std::move(config)), pool({board}) {}

    const BoardConfig board;
    Pool pool;
    std::string design;
    bool has_looked_ahead = false;
    bool is_idle = false;
    int rig_errors = 0;

    bool is_retired() const { return rig_errors >= kMostRigErrorsInARow; }
  };

  struct Backlog {
    Trial* trial;
    std::string design;
    std::vector<int> repetitions;
    std::set<const Seat*> failed_on{};
  };

  void enqueue(Trial& trial) {
    Backlog backlog{&trial, design_of(trial), {}};
    for (const Task& task : shuffled_tasks({&trial})) backlog.repetitions.push_back(task.repetition);
    std::ranges::reverse(backlog.repetitions);
    if (!backlog.repetitions.empty()) queue_.push_back(std::move(backlog));
  }

  bool can_take(const Seat& seat, const Backlog& backlog) const {
    return !seat.is_retired() && !backlog.failed_on.contains(&seat) &&
           (!seat.board.shared || is_selected(seat.board, backlog.trial->description.board));
  }

  bool anyone_can_take(const Backlog& backlog) const {
    return std::ranges::any_of(seats_, [&](const Seat& seat) { return can_take(seat, backlog); });
  }

  bool is_worth_programming(const Backlog& backlog) const {
    const bool is_taken = std::ranges::any_of(seats_, [&](const Seat& other) {
      return other.design == backlog.design && can_take(other, backlog);
    });
    if (!is_taken) return true;
    double seconds = 0;
    for (const Backlog& other : queue_) {
      if (other.design == backlog.design)
        seconds +=
            static_cast<double>(other.repetitions.size()) * other.trial->mean_wall_seconds().value_or(0);
    }
    return seconds > kWorthProgrammingSeconds;
  }

  // What needs no programming comes first, and then a bitstream that is worth programming.
  Backlog* choose(const Seat& seat) {
    const auto first = [&](const auto& qualifies) -> Backlog* {
      for (Backlog& backlog : queue_) {
        if (!backlog.repetitions.empty() && can_take(seat, backlog) && qualifies(backlog)) return &backlog;
      }
      return nullptr;
    };
    Backlog* chosen =
        first([&](const Backlog& one) { return one.design.empty() || one.design == seat.design; });
    if (!chosen) chosen = first([&](const Backlog& one) { return is_worth_programming(one); });
    return chosen;
  }

  // Test runs would otherwise need this board's bitstream a second time.
  void look_ahead(Seat& seat, std::unique_lock<std::mutex>& lock) {
    seat.has_looked_ahead = true;
    lock.unlock();
    const std::vector<Trial*> trials = foresight_();
    lock.lock();
    for (Trial* const trial : trials) {
      if (design_of(*trial) == seat.design && std::ranges::count(queue_, trial, &Backlog::trial) == 0)
        enqueue(*trial);
    }
  }

  // Drops what cannot or need not run any more. Returns whether anything is left.
  bool prune() {
    bool is_left = false;
    for (Backlog& backlog : queue_) {
      if (!backlog.repetitions.empty() && !anyone_can_take(backlog)) {
        backlog.trial->give_up(Status::kRigError, fmt::format("no working board has the name or model \"{}\"",
                                                              backlog.trial->description.board));
      }
      if (backlog.trial->is_over()) backlog.repetitions.clear();
      is_left = is_left || !backlog.repetitions.empty();
    }
    if (running_ == 0 && !is_left) queue_.clear();
    return !queue_.empty();
  }

  void work(Seat& seat) {
    Run context;
    context.hardware = hardware_of(seat.board);
    std::string last_note;  // A run that goes to and fro between held boards says so once.
    Listener listener = session_.listener();
    listener.note = [&](std::string_view words) {
      if (std::exchange(last_note, words) != words) session_.note(words);
    };
    Runner runner(context, own_writer_name(), listener, &seat.pool);
    for (std::unique_lock lock(mutex_); prune();) {
      if (session_.is_cancelled()) throw Cancelled();
      Backlog* const backlog = choose(seat);
      if (!backlog) {
        seat.is_idle = true;
        changed_.wait_until(lock, after(kPollSeconds));
        seat.is_idle = false;
        continue;
      }
      if (!backlog->design.empty() && backlog->design != seat.design) {
        if (is_training_ && !seat.design.empty() && !seat.has_looked_ahead) {
          look_ahead(seat, lock);
          continue;
        }
        seat.design = backlog->design;
        seat.has_looked_ahead = false;
      }
      const Task task{backlog->trial, backlog->repetitions.back()};
      backlog->repetitions.pop_back();
      const int processes = task.trial->description.cosimulator.empty() ? 1 : 2;
      const int emulators = seat.board.is_emulator() && seat.board.ssh.empty() ? processes : 0;
      ++running_;
      session_.busy_emulators += emulators;
      lock.unlock();
      std::optional<Run> run = run_unless_held(seat, *backlog, runner, task);
      lock.lock();
      session_.busy_emulators -= emulators;
      --running_;
      changed_.notify_all();
      if (run) {
        last_note.clear();
        settle(seat, *backlog, std::move(*run));
        continue;
      }
      backlog->repetitions.push_back(task.repetition);
      seat.design.clear();
      lock.unlock();
      session_.sleep(kPollSeconds);  // The idle seat chooses first.
      lock.lock();
    }
  }

  // Gives nothing if another user holds the board while another seat could do the run.
  std::optional<Run> run_unless_held(Seat& seat, const Backlog& backlog, Runner& runner,
                                     const Task& task) try {
    seat.pool.while_waiting = [this, &backlog] {
      const std::lock_guard lock(mutex_);
      if (std::ranges::any_of(seats_,
                              [&](const Seat& other) { return other.is_idle && can_take(other, backlog); }))
        throw HandedOver();
    };
    return runner.run(task);
  } catch (const HandedOver&) {
    return {};
  }

  // After a rig error another board gets the run, if there is one. The last working board is never retired.
  void settle(Seat& seat, Backlog& backlog, Run run) {
    if (run.status == Status::kRigError) {
      backlog.failed_on.insert(&seat);
      if (anyone_can_take(backlog)) {
        ++seat.rig_errors;
        session_.note(fmt::format("{}: {}\n{}", seat.board.name, run.reason,
                                  seat.is_retired() ? "Setting that board aside." : "Trying another board."));
        return backlog.repetitions.push_back(run.repetition);
      }
    } else {
      seat.rig_errors = 0;
    }
    backlog.trial->add(std::move(run));
  }

  const Foresight foresight_;
  Session& session_;
  std::deque<Seat> seats_;
  std::list<Backlog> queue_;
  bool is_training_ = false;
  int running_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

std::unique_ptr<Lane> open_board_lane(std::vector<BoardConfig> boards, Foresight foresight,
                                      Session& session) {
  return std::make_unique<BoardLane>(std::move(boards), std::move(foresight), session);
}

}  // namespace Accept::experiments
