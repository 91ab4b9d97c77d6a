// The command line, timing and verdict that kernel benchmarks share, on every platform.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace Accept {

struct Options {
  std::size_t size = 1 << 20;  // -s, --size
  std::size_t reps = 5;        // -r, --rep
  std::size_t warmup = 1;      // --warmup
  std::size_t workers = 2;     // -w, --workers
  std::string type = "any";    // -t, --type: cpu, gpu, accelerator or any
  std::string device{};        // -d, --device
  bool sync = false;           // -x, --sync
  bool verify = false;         // -v, --verify
};

class Harness {
 public:
  // Exit statuses, beside 0.
  static constexpr int kFailed = 1, kBadOption = 2, kSkipped = 77;

  // A default of 0 workers leaves their number to the benchmark.
  Harness(std::string name, std::string summary, Options defaults = {});
  Harness(const Harness&) = delete;

  // Adds --<name> with a value. `target` holds the default. `choices`, if given, are all that is allowed.
  void add_option(const char* name, const char* help, std::string& target,
                  std::vector<std::string> choices = {});
  void add_option(const char* name, const char* help, std::size_t& target);

  // Reads the command line, prints the banner and options, calls `body`, prints the time and verdict, and
  // returns the exit status. An exception is a failure, but a std::system_error of errc::no_such_device is a
  // skip.
  int run(int argc, char** argv, const std::function<void(const Options&)>& body);

  // Calls `kernel` --warmup times, then --rep times in a region of interest. Returns the median, in seconds.
  double time(const std::function<void()>& kernel);

  // Under --verify, calls `is_right`, and fails the run if it returns false. `what` names the result.
  void verify(const std::string& what, const std::function<bool()>& is_right);

  // One line of the help, and where its value goes: exactly one of the pointers is set.
  struct Option {
    const char* name;
    char letter;
    const char* help;
    bool* flag = nullptr;
    std::string* text = nullptr;
    std::vector<std::string> choices{};
    std::size_t* number = nullptr;
    std::size_t least = 0;
    std::size_t most = -1;
  };

 private:
  void report_time() const;

  std::string name_;
  std::string summary_;
  Options options_;
  std::vector<Option> table_;
  std::size_t timings_ = 0;
  double sum_of_medians_ = 0;
  std::size_t checks_ = 0;
  std::size_t failures_ = 0;
};

}  // namespace Accept
