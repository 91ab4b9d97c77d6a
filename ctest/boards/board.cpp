#include "boards/board.hpp"

#include "boards/attempt.hpp"
#include "boards/emulator.hpp"
#include "support/error.hpp"

namespace Accept {

Board::~Board() {
  stop_watching();
  close();
}

Capture Board::run(const Job& job, const Listener& listener) {
  stop_watching();
  Capture capture;
  if (!take_lock()) {
    capture.kind = Capture::Kind::kBusy;
    capture.problem = lock_.holder(true);
    return capture;
  }
  capture.started = unix_time();
  try {
    run_with_recovery(job, listener, capture);
  } catch (...) {
    give_way();
    throw;
  }
  capture.ended = unix_time();
  if (config_.shared) watch_lock();
  return capture;
}

bool Board::take_lock() { return !config_.shared || (is_past(may_lock_again_) && lock_.try_take()); }

void Board::give_way() {
  close();
  lock_.release();
  may_lock_again_ = after(2 * kGlanceSeconds);  // Those who wait look once a glance.
}

void Board::watch_lock() {
  if (lock_.is_asked_for(Clock::now())) return give_way();
  Pipe stop;
  watcher_stop_ = std::move(stop.write);
  watcher_ = std::thread([this, stop = std::move(stop.read)] {
    if (lock_.is_asked_for(Deadline::max(), stop.get())) give_way();
  });
}

void Board::stop_watching() {
  watcher_stop_ = {};
  if (watcher_.joinable()) watcher_.join();
}

void Board::run_with_recovery(const Job& job, const Listener& listener, Capture& capture) {
  constexpr const char* kNames[] = {"a processor reset", "a system reset", "a power cycle"};
  std::vector<Reset> ladder{Reset::kProcessor, Reset::kProcessor, Reset::kSystem};
  if (config_.power.has_switch()) ladder.push_back(Reset::kPower);

  std::optional<Reset> failed_in_loader;
  for (std::size_t step = 0; step < ladder.size(); ++step) {
    const Reset least = config_.power.every_run ? Reset::kPower
                        : loader_               ? Reset::kProcessor
                                                : Reset::kSystem;
    const Reset reset = std::max(ladder[step], least);
    if (failed_in_loader == reset && !config_.power.every_run) continue;
    if (step > 0) {
      listener.note(fmt::format("{}: {}\nTrying again after {}.", config_.name, capture.problem,
                                kNames[static_cast<int>(reset)]));
      capture.failed_attempts.push_back(std::exchange(capture.serial, ""));
    }
    try {
      open(reset);
      attempt_run(make_image(job, config_), config_, *loader_, *console_, listener, capture);
      loader_->rest();
      capture.problem.clear();
      if (capture.kind == Capture::Kind::kSilent && !config_.is_emulator()) close();  // Its bus may be hung.
      return;
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      capture.kind = Capture::Kind::kRigError;
      capture.problem = error.what();
      if (dynamic_cast<const SetupError*>(&error)) return close();
      if (!loader_ || dynamic_cast<const LoaderError*>(&error)) {
        failed_in_loader = reset;
        close();
      }
    }
  }
  close();
  if (!config_.power.has_switch() && !config_.is_emulator()) {
    capture.problem +=
        "\nResets did not help. Give the board a power cycle, or set `power` so that Accept can.";
  }
}

void Board::open(Reset reset) {
  if (reset == Reset::kProcessor) return;
  close();
  if (!found_loader_) find_loader(config_);
  found_loader_ = true;
  if (config_.is_emulator()) {
    const auto emulator = std::make_shared<Emulator>(config_.model);
    loader_ = emulator;
    console_ = emulator;
    return;
  }
  if (!power_) power_ = open_power(config_.power);
  if (reset == Reset::kPower) {
    power_->turn(false);
    std::this_thread::sleep_until(
        after(config_.power.off_seconds));  // Nothing tells when the rails are down.
  }
  if (power_) power_->turn(true);
  console_ = open_serial_port(config_.serial, config_.baud, power_ ? config_.start_timeout : 0);
  loader_ = open_debugger(config_);
}

void Board::close() {
  loader_.reset();
  console_.reset();
}

}  // namespace Accept
