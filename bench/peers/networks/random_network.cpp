// Saves a FANN network of sigmoid layers with seeded random weights. Usage: FILE WIDTH...
#include <floatfann.h>

#include <cstdlib>
#include <vector>

int main(int argc, char** argv) {
  std::vector<unsigned> widths;
  for (int i = 2; i < argc; ++i) widths.push_back(std::atoi(argv[i]));
  fann* network = fann_create_standard_array(widths.size(), widths.data());
  fann_set_activation_function_hidden(network, FANN_SIGMOID);
  fann_set_activation_function_output(network, FANN_SIGMOID);
  std::srand(1);
  fann_randomize_weights(network, -1, 1);
  return fann_save(network, argv[1]);
}
