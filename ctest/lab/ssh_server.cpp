#include "lab/ssh_server.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::lab {
namespace {

constexpr char kSshd[] = "/usr/sbin/sshd";

// As OpenSSH's configuration files want it.
std::string in_quotes(std::string_view text) {
  return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

// Returns the public key.
std::string make_key(const fs::path& file) {
  const Finished made = run_command({{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file}}, 60);
  if (!made.succeeded) fail("ssh-keygen failed: {}", made.output);
  return read_file(file.native() + ".pub");
}

}  // namespace

SshServer::SshServer(const fs::path& folder, const std::vector<std::string>& environment)
    : client_config(folder / "ssh_config"), server_config_(folder / "sshd_config") {
  if (!fs::exists(kSshd)) fail("{} was not found. Install the package openssh-server.", kSshd);
  if (geteuid() == 0)
    fs::create_directory("/run/sshd");  // Root's sshd insists on it. Its service makes it too.
  make_key(folder / "user_key");
  write_file(folder / "known_hosts", "lab " + make_key(folder / "host_key"));
  const auto file = [&](const char* name) { return in_quotes((folder / name).native()); };

  // With this HOME, the login shell reads none of the user's files.
  std::string variables = in_quotes("HOME=" + folder.native());
  for (const std::string& variable : environment) variables += ' ' + in_quotes(variable);
  write_file(server_config_, fmt::format(R"(HostKey {}
AuthorizedKeysFile {}
AuthenticationMethods publickey
PermitOpen 127.0.0.1:{}
PermitUserRC no
StrictModes no
UsePAM no
SetEnv {}
)",
                                         file("host_key"), file("user_key.pub"), machine_.port, variables));
  write_file(client_config, fmt::format(R"(Host {}
  Port {}
  ProxyJump lab-gateway
Host lab-gateway
  Port {}
Host {} lab-gateway
  HostName 127.0.0.1
  HostKeyAlias lab
  UserKnownHostsFile {}
  IdentityFile {}
  IdentityAgent none
  UpdateHostKeys no
  KexAlgorithms curve25519-sha256
)",
                                        kLabHost, machine_.port, jump_host_.port, kLabHost,
                                        file("known_hosts"), file("user_key")));
  Pipe stop;
  stop_ = std::move(stop.write);
  thread_ = std::thread([this, stop = std::move(stop.read)] { serve(stop.get()); });
}

SshServer::~SshServer() {
  stop_ = {};
  thread_.join();
}

void SshServer::drop_connections() {
  const std::lock_guard guard(mutex_);
  sessions_.clear();
}

// As inetd does it, so that there is no port to choose and no start-up to wait for.
void SshServer::serve(int stop) {
  for (int ready = 0;
       (ready = wait_for_input({stop, jump_host_.fd.get(), machine_.fd.get()}, Deadline::max())) != stop;) {
    const Fd connection = accept_from(ready);
    const std::lock_guard guard(mutex_);
    ++(ready == machine_.fd.get() ? logins : jumps);
    for (auto session = sessions_.begin(); session != sessions_.end();)
      session = session->wait(Clock::now()) ? sessions_.erase(session) : std::next(session);
    sessions_.emplace_back(Command{
        .arguments = {kSshd, "-i", "-f", server_config_, "-E", server_config_.parent_path() / "sshd.log"},
        .descriptors = {{0, connection.get()}, {1, connection.get()}}});
  }
}

}  // namespace Accept::lab
