// Files that FANN itself writes, and what FANN itself computes from them.
#include <floatfann.h>

#include <memory>

#include "support/files.hpp"
#include "support/project.hpp"
#include "support/text.hpp"
#include "training/network_file.hpp"
#include "training/reference.hpp"
#include "training/trainer.hpp"

using namespace Accept;
using namespace Accept::training;

namespace {

using Fann = std::shared_ptr<fann>;

Fann seeded(fann* network) {
  std::srand(1);
  fann_randomize_weights(network, -1, 1);
  fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
  fann_set_activation_function_output(network, FANN_SIGMOID);
  return {network, fann_destroy};
}

Network imported(const Fann& network, int (*save)(fann*, const char*) = fann_save) {
  const TemporaryFolder folder;
  save(network.get(), (folder.path() / "saved.net").c_str());
  return read_network(folder.path() / "saved.net");
}

std::shared_ptr<fann_train_data> spread_data() {
  std::shared_ptr<fann_train_data> data(fann_create_train(20, 2, 1), fann_destroy_train);
  for (int row = 0; row < 20; ++row) {
    data->input[row][0] = 100 + row;
    data->input[row][1] = row * row * -0.25F;
    data->output[row][0] = 5000 - 30 * row;
  }
  return data;
}

}  // namespace

TEST_CASE("a FANN network computes what FANN computes") {
  const float connection_rate = GENERATE(1.0F, 0.6F);
  const auto activation = GENERATE(FANN_LINEAR, FANN_SIGMOID, FANN_SIGMOID_SYMMETRIC);
  const Fann theirs = seeded(fann_create_sparse(connection_rate, 4, 3, 7, 4, 2));
  fann_set_activation_function_layer(theirs.get(), activation, 2);
  fann_set_activation_steepness(theirs.get(), 1.7F, 1, 3);
  const Network ours = imported(theirs);
  CHECK(ours.topology() == Topology{3, 7, 4, 2});
  draw(50, 3, 0, [&](float* in) {
    const std::vector<double> got = evaluate(ours, in, true);
    for (int o = 0; o < 2; ++o) CHECK(got[o] == Approx(fann_run(theirs.get(), in)[o]).margin(1e-6));
  });
}

TEST_CASE("FANN's training data is read, and its scaling is folded in") {
  const auto data = spread_data();
  const TemporaryFolder folder;
  fann_save_train(data.get(), (folder.path() / "saved.data").c_str());
  const Samples samples = read_samples(folder.path() / "saved.data");
  REQUIRE(samples.rows() == 20);

  const Fann theirs = seeded(fann_create_standard(3, 2, 3, 1));
  fann_set_scaling_params(theirs.get(), data.get(), -1, 2, 0.1F, 0.9F);
  const Network ours = imported(theirs);
  for (int row = 0; row < 20; ++row) {
    fann_scale_input(theirs.get(), data->input[row]);
    float expected = *fann_run(theirs.get(), data->input[row]);
    fann_descale_output(theirs.get(), &expected);
    CHECK(evaluate(ours, samples.row(row), true)[0] == Approx(expected).epsilon(1e-5));
  }
}

TEST_CASE("what we cannot compute is refused by FANN's name for it") {
  const Fann network = seeded(fann_create_standard(3, 2, 3, 1));
  for (int code = FANN_LINEAR; code <= FANN_COS; ++code) {
    if (code == FANN_LINEAR || code == FANN_SIGMOID || code == FANN_SIGMOID_SYMMETRIC) continue;
    fann_set_activation_function_output(network.get(), static_cast<fann_activationfunc_enum>(code));
    CHECK_THROWS_WITH(imported(network),
                      Contains(FANN_ACTIVATIONFUNC_NAMES[code] + std::string(" is not supported")));
  }
  fann_set_activation_function(network.get(), FANN_LINEAR, 1, 1);
  CHECK_THROWS_WITH(imported(network), Contains("mixes FANN_SIGMOID_SYMMETRIC and FANN_LINEAR"));
  CHECK_THROWS_WITH(imported(seeded(fann_create_shortcut(3, 2, 3, 1))), Contains("FANN_NETTYPE_SHORTCUT"));
  CHECK_THROWS_WITH(imported(network, fann_save_to_fixed), Contains("FANN_FIX_2"));
}

TEST_CASE("a FANN network reads the same with decimal commas, or with no space after its commas") {
  const Fann network = seeded(fann_create_standard(3, 2, 3, 1));
  fann_set_scaling_params(network.get(), spread_data().get(), -1, 1, -1, 1);
  const TemporaryFolder folder;
  fann_save(network.get(), (folder.path() / "saved.net").c_str());
  const std::string text = read_file(folder.path() / "saved.net"),
                    expected = format_network(parse_network(text), "");
  const std::size_t body = text.find('\n');
  CHECK(format_network(parse_network(text.substr(0, body) + replace_all(text.substr(body), ".", ",")), "") ==
        expected);
  CHECK(format_network(parse_network(replace_all(text, ", ", ",")), "") == expected);
}

TEST_CASE("a network whose result FANN's clamp would change is refused") {
  const TemporaryFolder folder;
  const auto compile = [&](const Fann& network, const std::vector<std::string>& options = {}) {
    fann_save(network.get(), (folder.path() / "saved.net").c_str());
    std::vector<std::string> words{tests::accept_program(), "generate-network", "n", "saved.net", "."};
    words.insert(words.end(), options.begin(), options.end());
    return tests::run({words, folder.path()});
  };
  const Fann layered = seeded(fann_create_standard(3, 2, 3, 1));
  fann_set_activation_function_output(layered.get(), FANN_LINEAR);
  REQUIRE_RUNS(compile(layered));
  fann_set_activation_steepness_hidden(layered.get(), 100);
  CHECK_THAT(compile(layered).output, Contains("FANN clamps the sum of neuron 1 of layer 1 at 1.5"));
  fann_set_activation_steepness_hidden(layered.get(), -1);
  CHECK_THAT(compile(layered).output, Contains("negative steepness"));

  const Fann linear = seeded(fann_create_standard(2, 1, 1));
  fann_set_activation_function_output(linear.get(), FANN_LINEAR);
  fann_set_weight(linear.get(), 0, 2, 2);
  fann_set_weight(linear.get(), 1, 2, 0);
  CHECK_THAT(compile(linear).output, Contains("INPUT_RANGE"));
  for (float input : {-301.0F, 299.0F, 301.0F}) {
    const bool is_clamped = *fann_run(linear.get(), &input) != input;
    CHECK(is_clamped == (std::abs(input) > 300));
    CHECK(compile(linear, {"--range", "0", std::to_string(std::abs(input))}).status == int{is_clamped});
    const auto convert = [&] {
      return refine({1, 1, {0, 0, input, input}}, imported(linear), {.effort = 0});
    };
    if (is_clamped) {
      CHECK_THROWS_WITH(convert(), Contains("at 300"));
    } else {
      CHECK(evaluate(convert().network, &input)[0] == Approx(input));
    }
  }
}
