// A benchmark that ends as --end says.
#include <accept/harness.hpp>
#include <cstdio>
#include <stdexcept>
#include <system_error>

int main(int argc, char** argv) {
  Accept::Harness harness("example", "counts its calls");
  std::string end = "right";
  harness.add_option("end", "how to end", end, {"right", "wrong", "unchecked", "throw", "absent", "huge"});
  return harness.run(argc, argv, [&](const Accept::Options&) {
    int calls = 0;
    harness.time([&] { ++calls; });
    std::printf("%d calls\n", calls);
    if (end == "throw") throw std::runtime_error("it broke");
    if (end == "absent") throw std::system_error(std::make_error_code(std::errc::no_such_device), "no card");
    if (end == "huge") throw std::bad_alloc();
    if (end != "unchecked") harness.verify("the answer", [&] { return end == "right"; });
  });
}
