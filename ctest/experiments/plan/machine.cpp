#include "experiments/plan/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <map>

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

// Empty if this kernel does not tell.
std::string kernel_fact(const std::string& file) {
  return read_some(Fd(open(file.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

std::string host_name() { return system_names().nodename; }

const std::string& cpu_name() {
  static const std::string name = [] {
    const std::string facts = kernel_fact("/proc/cpuinfo");
    for (const std::string_view line : split(facts, '\n')) {
      if (line.starts_with("model name")) return std::string(trimmed(line.substr(line.find(':') + 1)));
    }
    return std::string(system_names().machine);
  }();
  return name;
}

std::vector<int> physical_cores() {
  cpu_set_t allowed;
  checked(sched_getaffinity(0, sizeof allowed, &allowed), "list the CPUs");
  std::map<std::string, int> first_of_core;
  std::map<int, int> capacities;
  int most = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu{}/", cpu);
    const std::string siblings = kernel_fact(folder + "topology/thread_siblings_list");
    if (!first_of_core.try_emplace(siblings.empty() ? folder : siblings, cpu).second) continue;
    most = std::max(most, capacities[cpu] = std::atoi(kernel_fact(folder + "cpu_capacity").c_str()));
  }
  std::vector<int> cores;
  for (const auto& [cpu, capacity] : capacities) {
    if (capacity >= 0.9 * most) cores.push_back(cpu);
  }
  return cores;
}

std::vector<std::vector<int>> core_sets(int cores_per_run) {
  const std::vector<int> cores = physical_cores();
  if (std::ssize(cores) < cores_per_run)
    fail("--cores-per-run is {}, and this machine has {}", cores_per_run, cores.size());
  std::vector<std::vector<int>> sets;
  // From the last, since the first core takes most interrupts.
  for (auto core = cores.rbegin(); cores.rend() - core >= cores_per_run; core += cores_per_run)
    sets.emplace_back(core, core + cores_per_run);
  return sets;
}

void pin_this_thread(const std::vector<int>& cpus) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int cpu : cpus) CPU_SET(cpu, &set);
  checked(sched_setaffinity(0, sizeof set, &set), "pin a run to its core");
}

}  // namespace Accept::experiments
