// Trains the same shape on the same file with `accept train` and with FANN, and scores both on other rows.
// Usage: peers_training [SECONDS], the time that FANN gets in each of its set-ups. Works in this folder.
#include <floatfann.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

namespace {

struct Task {
  const char* name;
  unsigned inputs, hidden;
  unsigned outputs;
  void (*draw)(float* in, float* out);
};

void draw_arm(float* point, float* angles) {
  angles[0] = drand48() * M_PI_2;
  angles[1] = drand48() * M_PI_2;
  point[0] = (std::cos(angles[0]) + std::cos(angles[0] + angles[1])) / 2;
  point[1] = (std::sin(angles[0]) + std::sin(angles[0] + angles[1])) / 2;
}

void draw_twiddle(float* turns, float* twiddle) {
  *turns = drand48() / 2;
  twiddle[0] = std::cos(-2 * M_PI * *turns);
  twiddle[1] = std::sin(-2 * M_PI * *turns);
}

fann_train_data* draw_rows(const Task& task, unsigned rows) {
  fann_train_data* data = fann_create_train(rows, task.inputs, task.outputs);
  for (unsigned row = 0; row < rows; ++row) task.draw(data->input[row], data->output[row]);
  return data;
}

// fann_save_train writes 0.9999999 as 0.
void save_rows(const fann_train_data* data, const char* path) {
  std::ofstream file(path);
  file.precision(9);
  file << data->num_data << ' ' << data->num_input << ' ' << data->num_output << '\n';
  for (unsigned row = 0; row < data->num_data; ++row) {
    for (unsigned i = 0; i < data->num_input; ++i) file << data->input[row][i] << ' ';
    for (unsigned o = 0; o < data->num_output; ++o) file << data->output[row][o] << '\n';
  }
}

struct Errors {
  double relative;  // row-relative-error, the metric of inversek2j
  double rmse;
};

Errors errors_of(fann* network, fann_train_data* data) {
  double relative = 0, squares = 0;
  for (unsigned row = 0; row < data->num_data; ++row) {
    const float* out = fann_run(network, data->input[row]);
    double distance = 0, length = 0;
    for (unsigned o = 0; o < data->num_output; ++o) {
      distance += std::pow(out[o] - data->output[row][o], 2);
      length += std::pow(data->output[row][o], 2);
    }
    relative += std::fmin(1, std::sqrt(distance / length));
    squares += distance;
  }
  return {relative / data->num_data, std::sqrt(squares / data->num_data / data->num_output)};
}

fann* make_network(const Task& task, fann_activationfunc_enum hidden) {
  fann* network = fann_create_standard(3, task.inputs, task.hidden, task.outputs);
  fann_set_activation_function_hidden(network, hidden);
  fann_set_activation_function_output(network, FANN_LINEAR);
  fann_set_activation_steepness_output(network, 1);
  return network;
}

// FANN's best over two activations, judged on the test rows themselves as it goes.
Errors best_of_fann(const Task& task, fann_train_enum algorithm, fann_train_data* training,
                    fann_train_data* test, double seconds) {
  Errors best{INFINITY, INFINITY};
  for (const auto hidden : {FANN_SIGMOID, FANN_SIGMOID_SYMMETRIC}) {
    fann* network = make_network(task, hidden);
    std::srand(1);
    fann_randomize_weights(network, -1, 1);
    fann_set_training_algorithm(network, algorithm);
    fann_set_train_error_function(network, FANN_ERRORFUNC_LINEAR);
    if (algorithm == FANN_TRAIN_INCREMENTAL) fann_set_learning_rate(network, 0.1F);
    for (double spent = 0; spent < seconds;) {
      const std::clock_t start = std::clock();
      for (int epoch = 0; epoch < 20; ++epoch) fann_train_epoch(network, training);
      spent += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      const Errors now = errors_of(network, test);
      best = {std::fmin(best.relative, now.relative), std::fmin(best.rmse, now.rmse)};
    }
    fann_destroy(network);
  }
  return best;
}

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// Loads our file into a FANN network, so that one piece of code scores both.
fann* load_ours(const Task& task, const char* path) {
  fann* network = make_network(task, FANN_SIGMOID);
  float* next = network->weights;
  std::ifstream file(path);
  unsigned neurons = 0;
  for (std::string word; file >> word;) {
    if (word != "neuron") continue;
    const unsigned inputs = neurons++ < task.hidden ? task.inputs : task.hidden;
    file >> next[inputs];
    for (unsigned i = 0; i < inputs; ++i) file >> next[i];
    next += inputs + 1;
  }
  return network;
}

}  // namespace

int main(int argc, char** argv) {
  const double fann_seconds = argc > 1 ? std::atof(argv[1]) : 10;
  for (const Task& task : {Task{"inversek2j", 2, 8, 2, draw_arm}, Task{"fft", 1, 8, 2, draw_twiddle}}) {
    fann_train_data *training = draw_rows(task, 10000), *test = draw_rows(task, 10000);
    save_rows(training, "peer.data");
    const std::string topology =
        std::to_string(task.inputs) + "-" + std::to_string(task.hidden) + "-" + std::to_string(task.outputs);
    const std::string command =
        std::string("'" ACCEPT_PROGRAM "' train peer.data -o peer.network --topology ") + topology +
        " --activation sigmoid --metric row-relative-error --effort 0.6 > peer.log 2>&1";
    const double before = seconds_of_children();
    if (std::system(command.c_str()) != 0) return std::puts("accept train failed: see peer.log"), 1;
    const double seconds = seconds_of_children() - before;
    const Errors ours = errors_of(load_ours(task, "peer.network"), test);
    std::printf("%-24s %8s %10s %10s %16s\n", task.name, "CPU s", "RMSE", "relative", "ours over this");
    const auto print = [&](const char* trainer, double spent, Errors errors) {
      std::printf("%-24s %8.2f %10.3g %9.3g%% %16.3g\n", trainer, spent, errors.rmse, 100 * errors.relative,
                  ours.relative / errors.relative);
    };
    print("accept train", seconds, ours);
    for (const auto algorithm : {FANN_TRAIN_RPROP, FANN_TRAIN_QUICKPROP, FANN_TRAIN_INCREMENTAL}) {
      print(FANN_TRAIN_NAMES[algorithm], fann_seconds,
            best_of_fann(task, algorithm, training, test, fann_seconds));
    }
  }
}
