#include <atomic>
#include <future>
#include <numeric>

#include "opencl/device.hpp"

using namespace Accept::opencl;
using Accept::tests::device;
using Accept::tests::fresh_folder;

namespace {

constexpr const char* kSource = R"(
  kernel void twice(global const int* in, global int* out) {
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
  }
  kernel void fill(global int* out, int count) {
    for (int i = 0; i < count; ++i) out[i] = get_global_size(0) + i;
  }
)";

const Program& program() {
  static const auto* const built = new Program(Program::build(device(), kSource));
  return *built;
}

int doubled_by(const Program& program, int value) {
  HostVector<int> values{value};
  const Buffer<int> buffer(device(), values);
  Queue queue(device());
  queue.launch(program.kernel("twice"), 1, buffer, buffer);
  queue.to_host(buffer);
  queue.wait();
  return values[0];
}

}  // namespace

TEST_CASE("a device is chosen by type, vendor, name or index, and no match lists what there is",
          "[library]") {
  const std::string type = device().type(), name = device().info<CL_DEVICE_NAME>();
  std::string shouted = name;
  for (char& letter : shouted) letter = static_cast<char>(std::toupper(letter));
  for (const std::string& which :
       {std::string(), std::string("0"), shouted, device().info<CL_DEVICE_VENDOR>()}) {
    CHECK(Device(type, which).handle()() == device().handle()());
  }
  const auto listed = Contains("CL_DEVICE_NOT_FOUND\nThe devices are:\n  " + type + " 0: " + name);
  CHECK_THROWS_WITH(Device("any", "no such card"), listed && Contains("no such card"));
  CHECK_THROWS_WITH(Device(type, "99"), listed);
  CHECK_THROWS_WITH(Device("abacus"), Contains("\"abacus\"") && Contains("cpu, gpu, accelerator or any"));
}

TEST_CASE("errors carry the OpenCL name and the cause", "[library]") {
  CHECK_THROWS_WITH(Program::build(device(), "kernel void k() { mistyped(); }"),
                    Contains("CL_BUILD_PROGRAM_FAILURE") && Contains("mistyped"));
  CHECK_THROWS_WITH(program().kernel("thrice"), Contains("CL_INVALID_KERNEL_NAME") && Contains("twice"));
  CHECK_THROWS_WITH(Buffer<int>(device(), SIZE_MAX / 2),
                    Contains("CL_INVALID_BUFFER_SIZE") && Contains("at most"));

  const Buffer<int> buffer(device(), 2);
  const std::vector three{1, 2, 3};
  Queue queue(device());
  CHECK_THROWS_WITH(queue.task(program().kernel("fill"), buffer, 2.0),
                    Contains("argument 1 of fill") && Contains("CL_INVALID_ARG_SIZE"));
  CHECK_THROWS_WITH(queue.task(program().kernel("fill"), buffer), Contains("CL_INVALID_KERNEL_ARGS"));
  CHECK_THROWS_WITH(queue.write(buffer, three), Contains("12 bytes of a buffer of 8: CL_INVALID_VALUE"));
  CHECK_THROWS_WITH(queue.to_device(buffer), Contains("no host memory"));
  CHECK(error_name(-9999) == "OpenCL error -9999");
}

TEST_CASE("the cache serves only the very same build, and survives damage", "[library]") {
  const auto folder = fresh_folder("opencl cache");
  setenv("ACCEPT_OPENCL_CACHE", folder.c_str(), 1);
  CHECK_FALSE(Program::build(device(), kSource).from_cache());
  const Program cached = Program::build(device(), kSource);
  CHECK(cached.from_cache());
  CHECK(doubled_by(cached, 21) == 42);

  const auto entry = std::filesystem::directory_iterator(folder)->path();
  const std::string whole = Accept::read_file(entry);
  for (const std::string& damaged : {whole.substr(0, whole.size() - 100), whole + "x", std::string()}) {
    Accept::write_file(entry, damaged);
    CHECK_FALSE(Program::build(device(), kSource).from_cache());
  }
  CHECK(Program::build(device(), kSource).from_cache());
  CHECK_FALSE(Program::build(device(), kSource, "-DOTHER").from_cache());

  for (const std::string& unusable : {std::string(), (entry / "under a file").string()}) {
    setenv("ACCEPT_OPENCL_CACHE", unusable.c_str(), 1);
    CHECK_FALSE(Program::build(device(), kSource).from_cache());
  }
  unsetenv("ACCEPT_OPENCL_CACHE");
}

TEST_CASE("a saved binary loads, and a wrong file is refused by name", "[library]") {
  const std::string path = fresh_folder("opencl binary") / "kernel.bin";
  CHECK_THROWS_WITH(Program::load(device(), path), Contains(path) && Contains("No such file"));
  program().save(path);
  CHECK(doubled_by(Program::load(device(), path), 4) == 8);
  Accept::write_file(path, "xclbin2" + std::string(500, '\0'));
  CHECK_THROWS_WITH(Program::load(device(), path), Contains(path) && Contains("CL_"));
  Accept::write_file(path, "");
  CHECK_THROWS_WITH(Program::load(device(), path), Contains("empty"));
}

TEST_CASE("host-pointer buffers follow the host, and times tell transfer from kernel", "[library]") {
  HostVector<int> in(100003), out(in.size());
  CHECK(reinterpret_cast<std::uintptr_t>(in.data()) % 4096 == 0);
  const Buffer<int> device_in(device(), in), device_out(device(), out);
  Queue queue(device());
  queue.migrate(device_out, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
  for (const int start : {1, 500}) {
    std::iota(in.begin(), in.end(), start);
    queue.to_device(device_in);
    CHECK(queue.finish().kernel == 0);
    queue.launch(program().kernel("twice"), in.size(), device_in, device_out);
    const Times times = queue.finish();
    CHECK((times.kernel > 0 && times.transfer() == 0));
    queue.to_host(device_out);
    queue.wait();
    CHECK((out.front() == 2 * in.front() && out.back() == 2 * in.back()));
  }
}

TEST_CASE("a task is one work-item, and an empty range or buffer is no error", "[library]") {
  const Buffer<int> buffer(device(), 3), empty(device(), 0);
  std::vector<int> values(3);
  Queue queue(device(), Timing::kOff);
  queue.task(program().kernel("fill"), buffer, 3);
  queue.launch(program().kernel("twice"), 0, empty, empty);
  queue.read(buffer, values);
  CHECK(queue.finish().kernel == 0);
  CHECK(values == std::vector{1, 2, 3});
}

TEST_CASE("a pipeline streams any length through small buffers", "[library]") {
  const cl::Kernel twice = program().kernel("twice");
  const bool sync = GENERATE(false, true);
  Pipeline pipeline(device(), {.workers = GENERATE(1U, 3U), .sync = sync, .chunk_bytes = 8000});
  for (const std::size_t count : {0, 1, 1000, 1001, 25013}) {
    std::vector<int> in(count), out(count + 1, -1), expected = out;
    std::iota(in.begin(), in.end(), 7);
    std::transform(in.begin(), in.end(), expected.begin(), [](int value) { return 2 * value; });
    std::atomic<bool> as_promised = true;
    const auto caller = std::this_thread::get_id();
    const Times times = pipeline.run({in.data()}, {out.data()}, count, [&](const Chunk& chunk) {
      if (chunk.count > 1000 || chunk.worker != chunk.first / 1000 % pipeline.workers()) as_promised = false;
      if (sync && std::this_thread::get_id() != caller) as_promised = false;
      chunk.queue.launch(twice, chunk.count, chunk.inputs[0], chunk.outputs[0]);
    });
    CHECK(as_promised);
    CHECK(out == expected);
    CHECK((times.to_device > 0 && times.kernel > 0 && times.to_host > 0) == (count > 0));
  }
}

TEST_CASE("one worker's transfers go on while another's kernel is held up", "[library]") {
  Pipeline pipeline(device(), {.workers = 2, .chunk_bytes = 4});
  const std::vector in{1, 2, 3, 4};
  std::promise<void> last_arrived;
  const std::future<void> arrival = last_arrived.get_future();
  bool overlapped = false;
  pipeline.run({in.data()}, {}, in.size(), [&](const Chunk& chunk) {
    if (chunk.first == 0) overlapped = arrival.wait_for(std::chrono::minutes(1)) == std::future_status::ready;
    if (chunk.first == 3) chunk.queue.wait(), last_arrived.set_value();
  });
  CHECK(overlapped);
}

TEST_CASE("a worker's error reaches the caller, and the pipeline still works", "[library]") {
  Pipeline pipeline(device(), {.workers = 2, .chunk_bytes = 4});
  const std::vector in{1, 2, 3, 4};
  const auto fail = [](const Chunk& chunk) {
    check(chunk.first == 1 ? CL_OUT_OF_RESOURCES : CL_SUCCESS, "go on");
  };
  CHECK_THROWS_WITH(pipeline.run({in.data()}, {}, in.size(), fail), "cannot go on: CL_OUT_OF_RESOURCES");
  CHECK_NOTHROW(pipeline.run({in.data()}, {}, 1, fail));
  CHECK_THROWS_WITH(Pipeline(device(), {.workers = 0}), Contains("no workers"));
}
