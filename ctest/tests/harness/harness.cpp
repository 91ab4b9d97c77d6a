#include <sstream>

#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept::tests;

namespace {

Ran example(const std::string& options) {
  std::vector<std::string> arguments{EXAMPLE};
  std::istringstream words(options);
  for (std::string word; words >> word;) arguments.push_back(word);
  return run({arguments});
}

void expect(const std::string& options, int status, const std::string& text) {
  INFO(options);
  const Ran ran = example(options);
  CHECK(ran.status == status);
  CHECK_THAT(ran.output, Contains(text));
}

}  // namespace

TEST_CASE("the banner and the options in force are the same however they are spelled") {
  const std::string shown =
      "== example: counts its calls ==\n  size     2048\n  rep      3\n  warmup   4\n  workers  7\n"
      "  type     gpu\n  device   u200\n  sync     yes\n  verify   yes\n  end      right\n7 calls\ntime: ";
  expect("-s 2048 -r 3 --warmup 4 -w 7 -t gpu -d u200 -x -v", 0, shown);
  expect("-s2K -r3 --warmup=4 -w7 -t1 -xvdu200", 0, shown);
  expect("--size=2k --rep 3 --warmup 4 --workers 7 --type GPU --device=u200 --sync --verify", 0, shown);
  expect("-t 0", 0, "type     cpu");
  expect("-t gpu -t 2", 0, "type     any");
  expect("-t Accelerator -s 3G", 0, "size     3221225472");
}

TEST_CASE("the exit status agrees with the verdict") {
  expect("-v", 0, "PASSED: 1 of 1");
  expect("-v --end wrong", 1, "wrong: the answer");
  expect("-v --end wrong", 1, "FAILED: 0 of 1");
  expect("--end wrong", 0, "NOT VERIFIED");
  expect("-v --end unchecked", 1, "FAILED: --verify was given, but nothing was checked");
  expect("--end throw", 1, "FAILED: it broke");
  expect("--end huge", 1, "FAILED: out of memory");
  expect("--end absent", 77, "SKIPPED: no card");
}

TEST_CASE("a bad value is refused by name") {
  for (const std::string size :
       {"-1", "ten", "1.5", "1e6", "4KB", "K", "99999999999999999999", "17179869184G"}) {
    expect("-s " + size, 2, "--size cannot be \"" + size + "\"");
  }
  expect("--size=", 2, "--size cannot be \"\"");
  expect("-r 0", 2, "--rep cannot be \"0\": give a whole number from 1 to");
  expect("-w 0", 2, "--workers cannot be \"0\"");
  expect("-w 25", 2, "from 1 to 24");
  expect("-t 3", 2, "--type cannot be \"3\": give one of cpu, gpu, any, accelerator");
  expect("--sync=no", 2, "--sync cannot be \"no\"");
  expect("-v -d", 2, "--device needs a value");
  for (const std::string word : {"--sise", "-q", "-vq", "stray", "-", "--"}) {
    expect(word, 2, "unknown option \"" + word + "\"");
  }
}

TEST_CASE("help lists every option and runs nothing") {
  const Ran ran = example("-h");
  CHECK(ran.status == 0);
  for (const char* option : {"-s, --size", "-r, --rep", "-w, --workers", "-t, --type", "-d, --device",
                             "-x, --sync", "-v, --verify", "--warmup", "--end", "-h, --help"}) {
    CHECK_THAT(ran.output, Contains(option));
  }
  CHECK_THAT(ran.output, !Contains("time:"));
}
