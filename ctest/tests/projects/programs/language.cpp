#include <algorithm>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <new>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "check.h"

namespace {

struct Announcer {
  Announcer() noexcept { std::cout << "constructed "; }
  ~Announcer() { std::cout << "destroyed\n"; }
} const announcer;

[[noreturn]] void complain() { throw std::out_of_range("no such thing"); }

void streams() {
  const auto start = std::chrono::steady_clock::now();
  std::ifstream in("inputs/lines.txt");
  std::ofstream out("copy.txt");
  for (std::string line; std::getline(in, line);)
    out << line.size() << ' ' << line << std::hexfloat << ' ' << 0.75 << '\n';
  CHECK(std::chrono::steady_clock::now() > start);
  CHECK(std::max(std::int32_t{1}, 0) == 1);
  thread_local const std::string constructed = "in place";
  CHECK(constructed == "in place");
  std::random_device device;
  CHECK(device() != device() || device() != device());
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): one case is an uncaught exception.
  CHECK(argc == 2);
  if (CASE("uncaught")) complain();
  if (CASE("streams")) streams();
  try {
    if (CASE("bad-alloc")) std::cout << std::vector<char>(1500U << 20).size();
    if (CASE("constructors")) complain();
  } catch (const std::exception& error) {
    std::cout << "caught " << error.what() << ' ';
  }
}
