#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("accept train writes a network, or says why not and leaves the old one") {
  const fs::path folder = fresh_folder("train");
  const std::string samples = "4 2 1\n0 0 0\n0 1 1\n1 0 1\n1 1 0\n";
  write_file(folder / "xor.data", samples);
  const auto train = [&](std::vector<std::string> options, const std::string& output = "xor.network") {
    options.insert(options.begin(), {accept_program(), "train", "xor.data", "-o", output});
    return run({options, folder});
  };

  const Ran ran = train({"--topology", "2-3-1", "--max-error", "0.01"});
  CHECK(ran.status == 0);
  CHECK_THAT(ran.output, Contains("round 1 of 4") && Contains("Wrote xor.network: 2-3-1"));
  REQUIRE_RUNS(train({"--search", "--max-error", "0.01"}, "found.network"));
  REQUIRE_RUNS(train({"--from", "found.network"}, "found.network"));
  const std::string network = read_file(folder / "xor.network");

  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{}, "--topology"},
      {{"--search"}, "requires --max-error"},
      {{"--topology", "3-1"}, "does not suit samples of 2 inputs and 1 outputs"},
      {{"--topology", "2-1", "--max-error", "0.1"}, "The best was 2-1 linear, RMSE 0.5"},
      {{"--topology", "2-1", "--metric", "psnr"}, "no metric \"psnr\""},
      {{"--topology", "2-1", "--effort", "nan"}, "--effort"},
      {{"--topology", "2-1", "--effort", "0"}, "needs --from"},
      {{"--from", "xor.data"}, "cannot read the network xor.data: line 1"}};
  for (const auto& [options, message] : cases) {
    const Ran refused = train(options);
    CHECK(refused.status != 0);
    CHECK_THAT(refused.output, Contains(message));
  }
  CHECK_THAT(train({"--topology", "2-1"}, "./xor.data").output, Contains("would be lost"));
  CHECK(read_file(folder / "xor.network") == network);
  CHECK(read_file(folder / "xor.data") == samples);
}
