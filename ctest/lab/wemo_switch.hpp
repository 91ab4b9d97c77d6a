// A Wemo, on a loopback address of its own so that it can use a Wemo's ports.
#pragma once

#include <atomic>
#include <future>
#include <list>
#include <mutex>

#include "lab/virtual_board.hpp"

namespace httplib {
class Server;
struct Request;
struct Response;
}  // namespace httplib

namespace Accept::lab {

class WemoSwitch {
 public:
  explicit WemoSwitch(VirtualBoard& board);
  ~WemoSwitch();

  std::string address() const { return host_ + ':' + std::to_string(port_); }

  // From here on nothing listens at its address.
  void unplug();

  // What it does after switching off. Its old port then refuses, or accepts and never answers.
  enum class Move { kStay, kAndRefuse, kAndStall };
  std::atomic<Move> move = Move::kStay;
  std::atomic<bool> is_insight = false;  // Says "8|..." for on.
  std::atomic<bool> is_stuck = false;    // Answers 200 and does nothing.

 private:
  void listen(int port);
  void control(httplib::Server& server, const httplib::Request& request, httplib::Response& response);

  VirtualBoard& board_;
  const std::string host_;
  std::atomic<int> port_ = 0;
  std::promise<void> ending_;
  std::shared_future<void> ended_ = ending_.get_future();
  std::mutex mutex_;
  std::list<httplib::Server> servers_;
  std::list<std::thread> threads_;
};

}  // namespace Accept::lab
