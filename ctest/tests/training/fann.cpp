// Files that FANN itself writes, and what FANN itself computes from them.
#include <floatfann.h>

#include <memory>

#include "support/files.hpp"
#include "training/network_file.hpp"
#include "training/reference.hpp"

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
  const std::shared_ptr<fann_train_data> data(fann_create_train(20, 2, 1), fann_destroy_train);
  for (int row = 0; row < 20; ++row) {
    data->input[row][0] = 100 + row;
    data->input[row][1] = row * row * -0.25F;
    data->output[row][0] = 5000 - 30 * row;
  }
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
