#include "bench.hpp"

namespace Accept::tests {
namespace {

const std::string kBoard = "[board.zynq2]\nmodel = \"zc702\"\nloader = \"xmd\"\nserial = \"/dev/ttyUSB0\"\n";

BoardConfig board_of(const std::string& text) { return parse_boards(text, "/lab/boards.toml").at(0); }

TEST_CASE("Each model has its facts, however its name is typed", "[files]") {
  using Row = std::tuple<const char*, const char*, unsigned, unsigned>;
  const auto [name, part, uart, ddr_mib] = GENERATE(
      Row{"ZC702", "7z020", 1, 1024}, Row{"zc706", "7z045", 1, 1024}, Row{"ZedBoard", "7z020", 1, 512},
      Row{"Zybo Z7", "7z020", 1, 1024}, Row{"arty_z7_10", "7z010", 0, 512}, Row{"PYNQ-Z1", "7z020", 0, 512},
      Row{"pynqz2", "7z020", 0, 512});
  const Model model = model_of(board_of(replace_all(kBoard, "zc702", name)));
  CHECK(model.parts.back() == part);
  CHECK(model.uart == uart);
  CHECK(model.ddr_mib == ddr_mib);
}

TEST_CASE("A custom board overrides each fact", "[files]") {
  const Model model =
      model_of(board_of(replace_all(kBoard, "zc702", "custom") +
                        "part = \"xc7z030sbg485-1\"\nuart = 0\nddr_mib = 256\nps_clock_hz = 50e6\n"));
  CHECK(model.parts == Words{"7z030"});
  CHECK(model.uart == 0);
  CHECK(model.ddr_mib == 256);
  CHECK(model.ps_clock_hz == 50'000'000);
}

TEST_CASE("Paths start from the boards file, unless they are another machine's", "[files]") {
  const std::string text =
      kBoard + "settings = \"x/settings.sh\"\npower = { on = [\"./on\", \"./a\"], off = [\"relay\"] }\n";
  CHECK(board_of(text).settings == "/lab/x/settings.sh");
  CHECK(board_of(text).power.on == Words{"/lab/on", "./a"});
  CHECK(board_of(text).power.off == Words{"relay"});
  CHECK(board_of(text + "ssh = \"far\"").settings == "x/settings.sh");
  CHECK(board_of(replace_all(text, "x/", "~/") + "ssh = \"far\"").settings == "./settings.sh");
}

TEST_CASE("A Wemo's address may lack its port, or be a URL", "[files]") {
  const auto address = [](const std::string& typed) {
    const PowerConfig power = board_of(kBoard + "power.wemo = \"" + typed + '"').power;
    return power.wemo + ' ' + std::to_string(power.wemo_port);
  };
  CHECK(address("switch.example") == "switch.example 49153");
  CHECK(address("http://switch.example:49154/setup.xml") == "switch.example 49154");
}

TEST_CASE("A boards file from Windows reads as any other", "[files]") {
  CHECK(board_of("\xEF\xBB\xBF" + replace_all(kBoard, "\n", "\r\n")).serial == "/dev/ttyUSB0");
  CHECK_THROWS_WITH(board_of(std::string("\xFF\xFE[\0", 4)), Contains("Save it as UTF-8"));
}

TEST_CASE("Each mistake in a boards file is named, with its line", "[files]") {
  using Row = std::pair<std::string, std::string>;
  const auto [text, message] = GENERATE(
      Row{kBoard + "cabel = \"x\"", ":5: unknown key \"cabel\". Did you mean cable?"},
      Row{replace_all(kBoard, "serial", "Serial"), ":4: unknown key \"Serial\". Did you mean serial?"},
      Row{kBoard + "\npower = { wimo = \"x\" }", ":6: unknown key \"wimo\". Did you mean wemo?"},
      Row{replace_all(kBoard, "[board", "[boards"), ":1: unknown key \"boards\". Did you mean board?"},
      Row{replace_all(kBoard, "zc702", "zedbord"),
          ":2: there is no model \"zedbord\". Did you mean zedboard?"},
      Row{replace_all(kBoard, "xmd", "vivado"), ":3: there is no loader \"vivado\". Choose from: xmd, xsdb"},
      Row{replace_all(kBoard, "serial", "#"), ":1: board zynq2 needs the key serial"},
      Row{replace_all(kBoard, ".zynq2", ""), "a board needs a name"},
      Row{replace_all(replace_all(kBoard, "zc702", "custom"), "xmd", "openocd"), "needs the key openocd"},
      Row{kBoard + "baud = \"fast\"", ":5: baud must be a whole number"},
      Row{kBoard + "baud = -9600", ":5: baud must be a whole number"},
      Row{kBoard + "baud = 6e100", ":5: baud must be a whole number"},
      Row{kBoard + "load_timeout = nan", ":5: load_timeout must be a number"},
      Row{kBoard + "cable = 210299995170", ":5: cable must be text in quotes"},
      Row{kBoard + "power.wemo = \"x:99999\"", ":5: wemo must be a host or host:port"},
      Row{kBoard + "power.on = [\"on\"]", ":5: power needs either"},
      Row{kBoard + "power = { on = \"a b\", off = \"c\" }", ":5: on must be a list"},
      Row{kBoard + "ssh = \"-v\"", ":5: ssh must be a host's name"},
      Row{kBoard + "ps7_init = \"gone.tcl\"", ":5: cannot open /lab/gone.tcl"},
      Row{kBoard + "baud 9600", "boards.toml:5: "},
      Row{"format = 2\n" + kBoard, ":1: format 2 needs a newer Accept"}, Row{"", "there is no board"});
  CHECK_THROWS_WITH(board_of(text), Contains(message));
}

}  // namespace
}  // namespace Accept::tests
