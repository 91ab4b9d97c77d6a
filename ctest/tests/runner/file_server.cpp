// The runner's side of the requests for files, fed as a board would feed it.
#include "runs/file_server.hpp"

#include <cstring>
#include <random>

#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;
using file_protocol::Operation;

namespace {

std::string request_for(file_protocol::Request request, const std::string& bytes) {
  request.size = bytes.size();
  return std::string(reinterpret_cast<const char*>(&request), sizeof request) + bytes;
}

file_protocol::Result result_in(const std::string& answer) {
  file_protocol::Result result = 0;
  REQUIRE(answer.size() >= sizeof result);
  std::memcpy(&result, answer.data(), sizeof result);
  return result;
}

// A server takes the current folder for the program's.
FileServer server_in(const fs::path& folder) {
  fs::create_directories(folder);
  const fs::path before = fs::current_path();
  fs::current_path(folder);
  struct Restore {
    fs::path folder;
    ~Restore() { fs::current_path(folder); }
  } const restore{before};
  return {Description(), Phase::kTest};
}

}  // namespace

TEST_CASE("a second attempt that differs after files have changed is an error") {
  const fs::path here = fresh_folder("attempts");
  FileServer server = server_in(here);
  const std::string make = request_for({Operation::kMakeFolder, 0, 0777}, "made");
  CHECK(result_in(server.serve(1, request_for({Operation::kStat}, "absent"))) == -ENOENT);
  CHECK(server.serve(2, make.substr(0, 7)).empty());
  CHECK(result_in(server.serve(2, make.substr(7))) == 0);
  CHECK_FALSE(server.is_in_step_with(3));
  CHECK(result_in(server.serve(3, make)) == 0);
  CHECK(server.is_in_step_with(3));
  CHECK_THROWS_WITH(server.serve(4, request_for({Operation::kRemoveFolder}, "made")),
                    Contains("did not do the same"));
  CHECK(fs::is_directory(here / "made"));
}

TEST_CASE("no answer depends on what is hidden, and no request changes it") {
  std::string answers[2];
  for (const bool has_secret : {false, true}) {
    const fs::path top = fresh_folder("random requests");
    FileServer server = server_in(top / "here");
    if (has_secret) write_file(top / "private/a", "secret");
    fs::create_directory_symlink("../private", top / "here/out");
    fs::create_symlink("loop", top / "here/loop");
    std::mt19937 random(1);
    const auto path = [&] {
      constexpr const char* kNames[] = {"a", "b", ".", "out", "loop", "../private", "../here", ""};
      std::string text = "./";
      for (unsigned names = random() % 3; names > 0; --names) text += std::string(kNames[random() % 8]) + '/';
      return text + kNames[random() % 8];
    };
    for (int round = 0; round < 3000; ++round) {
      const auto operation = static_cast<Operation>(static_cast<unsigned>(Operation::kOpen) + random() % 15);
      const std::uint32_t argument = operation == Operation::kOpen ? random() % 64 : 0700;
      const std::string first = path(), second = path();
      const std::string bytes = operation == Operation::kRename ? first + '\0' + second : first;
      const int result = result_in(server.serve(1, request_for({operation, 0, argument, 0700}, bytes)));
      if (operation == Operation::kOpen && result >= 0)
        server.serve(1, request_for({Operation::kClose, static_cast<std::uint32_t>(result)}, ""));
      answers[has_secret] += std::to_string(std::min(result, 0));
    }
    CHECK(fs::exists(top / "private") == has_secret);
    if (has_secret) CHECK(read_file(top / "private/a") == "secret");
  }
  CHECK((answers[0] == answers[1]));
}
