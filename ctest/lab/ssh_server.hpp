// Two real sshds on loopback, a jump host and the lab machine behind it, for the user who runs them.
// Keys and settings are all in `folder`: nothing reads or writes ~/.ssh.
#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "lab/listener.hpp"
#include "support/process.hpp"

namespace Accept::lab {

constexpr char kLabHost[] = "lab-machine";

class SshServer {
 public:
  // `environment` is what a session on the lab machine gets.
  SshServer(const fs::path& folder, const std::vector<std::string>& environment);
  ~SshServer();

  const fs::path client_config;
  std::atomic<int> jumps = 0, logins = 0;

  void drop_connections();

 private:
  void serve(int stop);

  fs::path server_config_;
  LoopbackListener jump_host_, machine_;
  std::mutex mutex_;
  std::list<Process> sessions_;
  Fd stop_;
  std::thread thread_;
};

}  // namespace Accept::lab
