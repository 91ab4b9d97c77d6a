#include "boards/pool.hpp"

#include <algorithm>

#include "boards/bitstream.hpp"
#include "boards/board.hpp"
#include "boards/remote.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

Capture verdict(const BoardConfig& board, Capture::Kind kind, std::string problem) {
  Capture capture;
  capture.kind = kind;
  capture.problem = std::move(problem);
  capture.board = board.name;
  capture.model = board.model.name;
  capture.emulated = board.emulated;
  return capture;
}

// Why the job cannot run on this board, as far as that is known without touching it.
std::optional<Capture> objection_to(const Job& job, const DesignFacts& design, const BoardConfig& board) {
  using enum Capture::Kind;
  const std::vector<std::string>& parts = board.model.parts;
  if (board.emulated && !job.skip_emulated.empty()) return verdict(board, kSkipped, job.skip_emulated);
  if (!board.emulated && job.needs_bitstream && job.bitstream.empty()) {
    return verdict(board, kSkipped,
                   "it needs hardware in the FPGA, and accept_run_on_zynq was given no BITSTREAM");
  }
  if (!design.part.empty() && !parts.empty() && std::ranges::count(parts, design.part) == 0) {
    return verdict(board, kRefused,
                   fmt::format("the bitstream is for a {}, and board {} has a {}", design.part, board.name,
                               join(parts, " or ")));
  }
  if (!board.is_emulator() && job.ps7_init.empty() && !design.has_ps7_init && board.ps7_init.empty()) {
    return verdict(
        board, kRigError,
        fmt::format("DDR needs a ps7_init script. Set ps7_init for board {}, or give PS7_INIT or an .xsa.",
                    board.name));
  }
  try {
    check_fit(job, board);
  } catch (const std::exception& error) {
    return verdict(board, kRefused, error.what());
  }
  return {};
}

Capture run_catching(Rig& rig, const BoardConfig& board, const Job& job, const Listener& listener) {
  try {
    Capture capture = rig.run(job, listener);
    capture.board = board.name;
    capture.model = board.model.name;
    capture.emulated = board.emulated;
    return capture;
  } catch (const std::exception& error) {
    return verdict(board, Capture::Kind::kRigError, error.what());
  }
}

}  // namespace

bool is_selected(const BoardConfig& board, std::string_view selector) {
  const std::string model = canonical_name(selector);
  return selector.empty() || selector == board.name || model == board.model.name ||
         board.model.name.starts_with(model + "-");
}

Pool::Pool(const std::vector<BoardConfig>& boards) {
  for (const BoardConfig& board : boards) {
    slots_.push_back({board, board.ssh.empty() ? std::make_unique<Board>(board) : open_over_ssh(board)});
  }
}

Capture Pool::run(const Job& job, const Listener& listener) {
  Capture capture;
  DesignFacts design;
  try {
    design = facts_of(job);
  } catch (const std::exception& error) {
    capture.kind = Capture::Kind::kRefused;
    capture.problem = error.what();
    return capture;
  }
  std::vector<std::string> failed_attempts;
  const std::vector<Slot*> candidates = suitable(job, design, capture);
  for (std::vector<Slot*> slots = candidates; !slots.empty();) {
    capture = run_on_one(slots, job, design.hash, listener);
    if (listener.cancelled()) throw Cancelled();
    failed_attempts.insert(failed_attempts.end(), capture.failed_attempts.begin(),
                           capture.failed_attempts.end());
    if (capture.kind != Capture::Kind::kRigError || slots.empty() || !slots.front()->config.shared) break;
    listener.note(fmt::format("{}: {}\nSetting that board aside.", capture.board, capture.problem));
    failed_attempts.push_back(capture.serial);
  }
  if (capture.kind == Capture::Kind::kRigError && candidates.size() > 1) {  // The job may be to blame.
    const std::lock_guard lock(mutex_);
    for (Slot* const slot : candidates) slot->set_aside = false;
  }
  capture.failed_attempts = std::move(failed_attempts);
  return capture;
}

DesignFacts Pool::facts_of(const Job& job) {
  if (job.bitstream.empty()) return {};
  const std::string hash = hash_of(job.bitstream);
  const std::lock_guard lock(mutex_);
  if (!designs_.contains(hash)) {
    const Design design = parse_design(job.bitstream, job.bitstream_name);
    if (design.bitstream.bit.empty())
      fail("{} holds no bitstream. Export it with one, or give it as PS7_INIT.", job.bitstream_name);
    designs_[hash] = {hash, design.bitstream.part, !design.ps7_init.empty()};
  }
  return designs_[hash];
}

std::vector<Pool::Slot*> Pool::suitable(const Job& job, const DesignFacts& design, Capture& objection) {
  std::vector<Slot*> selected;
  for (Slot& slot : slots_) {
    if (is_selected(slot.config, job.board)) selected.push_back(&slot);
  }
  if (!slots_.front().config.shared) {  // With no boards file, an emulator stands in for any board.
    const std::string model = (selected.empty() ? slots_.front() : *selected.front()).config.model.name;
    selected.clear();
    for (Slot& slot : slots_) {
      if (slot.config.model.name == model) selected.push_back(&slot);
    }
  }
  if (selected.empty()) {
    std::vector<std::string> names;
    for (const Slot& slot : slots_)
      names.push_back(fmt::format("{} ({})", slot.config.name, slot.config.model.name));
    objection.problem =
        fmt::format("no board has the name or model \"{}\". There are: {}.", job.board, join(names, ", "));
  }
  std::erase_if(selected, [&](const Slot* slot) {
    const std::optional<Capture> found = objection_to(job, design, slot->config);
    if (found) objection = *found;
    return found.has_value();
  });
  return selected;
}

// Takes the board that ran the job out of `slots`.
Capture Pool::run_on_one(std::vector<Slot*>& slots, const Job& job, const std::string& bitstream_hash,
                         const Listener& listener) {
  std::unique_lock lock(mutex_);
  for (std::string announced;; freed_.wait_until(lock, after(kPollSeconds))) {
    if (listener.cancelled()) throw Cancelled();
    std::ranges::stable_sort(slots, {}, [&](const Slot* slot) {
      return std::tuple(slot->set_aside, slot->bitstream_hash != bitstream_hash, !slot->used);
    });
    std::vector<std::string> holders;
    for (Slot* const slot : slots) {
      if (slot->in_use || (slot->set_aside && !slots.front()->set_aside)) continue;
      slot->in_use = true;
      lock.unlock();
      Capture capture = run_catching(*slot->rig, slot->config, job, listener);
      lock.lock();
      slot->in_use = false;
      slot->used = capture.kind != Capture::Kind::kBusy;
      if (slot->used) {
        freed_.notify_all();
        slot->set_aside = capture.kind == Capture::Kind::kRigError && !listener.cancelled();
        if (!bitstream_hash.empty()) slot->bitstream_hash = bitstream_hash;
        std::erase(slots, slot);
        return capture;
      }
      slot->bitstream_hash.clear();
      if (!capture.problem.empty())
        holders.push_back(fmt::format("{} is held by {}", slot->config.name, capture.problem));
    }
    if (!holders.empty() && std::exchange(announced, join(holders, "; ")) != announced) {
      listener.note(fmt::format("Waiting for a board: {}.", announced));
    }
    while_waiting();
  }
}

}  // namespace Accept
