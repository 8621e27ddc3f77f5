#include "hil/bench.hpp"

#include <cmath>
#include <fstream>
#include <iterator>
#include <set>

#include "hal/map/link.hpp"
#include "hil/lines/serial_port.hpp"
#include "input/toml_file.hpp"
#include "input/usage_error.hpp"
#include "job/placing.hpp"
#include "machine/geometry.hpp"
#include "os/installation.hpp"

namespace toroid::sim::hil {
namespace {

namespace fs = std::filesystem;

/// Each takes a descriptor, of which a process may have 1,024 by default.
constexpr std::size_t most_remote_ranks = 512;
constexpr std::size_t longest_case = hal::cut::data_bytes / 2;

template <typename... Arguments>
[[noreturn]] void refuse(const toml::node& node, fmt::format_string<Arguments...> format,
                         Arguments&&... arguments) {
  throw UsageError("{}: {}", origin_of(node.source()),
                   fmt::format(format, std::forward<Arguments>(arguments)...));
}

const toml::table& table_of(const toml::node& node, std::string_view name,
                            std::initializer_list<std::string_view> keys) {
  if (!node.is_table()) {
    refuse(node, "{} must be a table", name);
  }
  for (const auto& [key, value] : *node.as_table()) {
    if (std::ranges::find(keys, key.str()) == keys.end()) {
      refuse(value, "{} has no key {:?}; it has {}", name, key.str(), fmt::join(keys, ", "));
    }
  }
  return *node.as_table();
}

const toml::node& required(const toml::table& table, std::string_view key, std::string_view name) {
  if (!table.contains(key)) {
    refuse(table, "{} needs the key {}", name, key);
  }
  return *table.get(key);
}

std::string text_of(const toml::node& node, std::string_view key) {
  std::string text = node.value_or("");
  if (text.empty() || text.size() != node.as_string()->get().size()) {
    refuse(node, "{} must be some text in quotes", key);
  }
  return text;
}

const toml::array& list_at(const toml::table& table, std::string_view key, std::string_view form) {
  static const toml::array none;
  const toml::node* const node = table.get(key);
  if (node != nullptr && !node->is_array()) {
    refuse(*node, "{} must be a list, as in {}", key, form);
  }
  return node != nullptr ? *node->as_array() : none;
}

std::vector<std::string> words_at(const toml::table& table, std::string_view key) {
  std::vector<std::string> words;
  for (const toml::node& word : list_at(table, key, R"(["first", "second"])")) {
    words.push_back(text_of(word, fmt::format("each word of {}", key)));
  }
  return words;
}

/// Gives the line of the file to an error that a parser of options has worded.
template <typename Parse>
std::string checked_text(const toml::node& node, std::string_view key, Parse parse) {
  std::string text = text_of(node, key);
  try {
    parse(text);
    return text;
  } catch (const UsageError& error) {
    refuse(node, "{}", error.what());
  }
}

Device device_in(const toml::table& table, std::string_view name) {
  Device device;
  device.path = text_of(required(table, "device", name), "device");
  if (const toml::node* baud = table.get("baud")) {
    device.baud = static_cast<std::uint32_t>(integer_in(*baud, "baud", 1, UINT32_MAX));
    if (const auto rates = baud_rates(); std::ranges::find(rates, device.baud) == rates.end()) {
      refuse(*baud, "baud must be one of {}", fmt::join(rates, ", "));
    }
  }
  device.run = words_at(table, "run");
  device.reset = words_at(table, "reset");
  device.load = words_at(table, "load");
  return device;
}

class Reader {
 public:
  explicit Reader(const std::string& path)
      : path_{path}, file_{read_toml_file(path, "bench file")} {
    bench_.folder = fs::absolute(path).parent_path();
    bench_.files.push_back(path);
  }

  Bench read(const std::vector<std::string>& chosen_cases) {
    table_of(file_, "a bench",
             {"shape", "mode", "mesh", "machine", "set", "cases", "timeouts", "network_board",
              "cpu_board", "processes", "simulated"});
    read_machine();
    read_timeouts();
    for (const toml::node& board : list_at(file_, "cpu_board", "[[cpu_board]]")) {
      read_cpu_board(board);
    }
    if (const toml::node* processes = file_.get("processes")) {
      read_processes(*processes);
    }
    if (bench_.remotes.empty()) {
      throw UsageError("{}: no rank is on a link; add [processes] or [[cpu_board]]", path_);
    }
    read_simulated();
    if (const toml::node* board = file_.get("network_board")) {
      read_network_board(*board);
    }
    read_cases(chosen_cases);
    return bench_;
  }

 private:
  void read_machine() {
    const toml::node* const machine = file_.get("machine");
    std::string name = machine != nullptr ? text_of(*machine, "machine") : "bgp";
    if (fs::is_regular_file(bench_.folder / name)) {
      name = bench_.folder / name;
    }
    bench_.files.push_back(name);
    Placing placing;
    placing.shape = checked_text(required(file_, "shape", "a bench"), "shape", parse_size);
    if (const toml::node* mesh = file_.get("mesh")) {
      placing.mesh = truth_of(*mesh, "mesh");
    }
    if (const toml::node* mode = file_.get("mode")) {
      placing.mode = checked_text(*mode, "mode", parse_mode);
    }
    bench_.plan = plan_job(describe_machine(name, words_at(file_, "set")), placing, 1);
  }

  void read_timeouts() {
    if (const toml::node* node = file_.get("timeouts")) {
      for (const auto& [key, value] : table_of(*node, "[timeouts]", {"start", "silence", "case"})) {
        Timeouts& all = bench_.timeouts;
        (key == "start"     ? all.start
         : key == "silence" ? all.silence
                            : all.whole_case) =
            Milliseconds{std::llround(1000 * number_in(value, key, 0.1, 1e6))};
      }
    }
  }

  void read_cpu_board(const toml::node& node) {
    constexpr std::string_view name = "[[cpu_board]]";
    const toml::table& table =
        table_of(node, name, {"rank", "device", "baud", "program", "run", "reset", "load"});
    bench_.for_powerpc = true;
    add_rank(node, rank_in(required(table, "rank", name)), device_in(table, name),
             program_in(table, "ppc450/conformance/link"));
  }

  void read_processes(const toml::node& node) {
    const toml::table& table =
        table_of(node, "[processes]", {"ranks", "program", "launch", "listen"});
    if (bench_.for_powerpc) {
      refuse(node, "processes cannot share a job with a CPU board: all ranks need the same ABI");
    }
    const std::string program = program_in(table, "conformance/link");
    for (const toml::node& rank : list_at(table, "ranks", "[0, 1]")) {
      add_rank(rank, rank_in(rank), {}, program);
    }
    for (std::uint32_t rank = 0; !table.contains("ranks") && rank < bench_.plan.ranks; ++rank) {
      add_rank(node, rank, {}, program);
    }
    bench_.launch =
        table.contains("launch") ? words_at(table, "launch") : Command{"{program}", "{case}"};
    if (const toml::node* listen = table.get("listen")) {
      bench_.listen = text_of(*listen, "listen");
    }
    // A process declares its memory to the DMA engine by registering it.
    bench_.plan.machine.paging.paged = true;
  }

  void read_simulated() {
    const toml::node* const node = file_.get("simulated");
    if (bench_.remotes.size() < bench_.plan.ranks) {
      bench_.simulated_program =
          program_in(node != nullptr ? table_of(*node, "[simulated]", {"program"}) : toml::table{},
                     bench_.for_powerpc ? "ppc450/conformance/simulated" : "conformance/simulated");
    } else if (node != nullptr) {
      refuse(*node, "no rank is left to be simulated");
    }
  }

  void read_network_board(const toml::node& node) {
    constexpr std::string_view name = "[network_board]";
    const toml::table& table = table_of(node, name, {"device", "baud", "run", "reset", "load"});
    if (!bench_.simulated_program.empty()) {
      refuse(node, "with a network board, each of the {} ranks must be a process or a CPU board",
             bench_.plan.ranks);
    }
    add_remote(node, {{}, device_in(table, name), {}});
  }

  void read_cases(const std::vector<std::string>& chosen) {
    if (uses_own_ && uses_suite_) {
      throw UsageError("{}: some ranks have a program, so all need one; see [simulated]", path_);
    }
    std::ifstream list{library_path("conformance/cases.txt")};
    const std::vector<std::string> suite{std::istream_iterator<std::string>{list}, {}};
    std::vector<std::string>& cases = bench_.cases;
    cases = chosen.empty() ? words_at(file_, "cases") : chosen;
    if (cases.empty()) {
      cases = uses_suite_ && !suite.empty() ? suite : std::vector<std::string>{""};
    }
    for (const std::string& name : cases) {
      if (name.size() > longest_case) {
        throw UsageError("the name of a case is past the limit of {} bytes", longest_case);
      }
      if (uses_suite_ && std::ranges::find(suite, name) == suite.end()) {
        throw UsageError("the conformance suite has no case {:?}; it has {}", name,
                         fmt::join(suite, ", "));
      }
    }
  }

  [[nodiscard]] std::uint32_t rank_in(const toml::node& node) const {
    return static_cast<std::uint32_t>(integer_in(node, "a rank", 0, bench_.plan.ranks - 1));
  }

  std::string program_in(const toml::table& table, std::string_view of_suite) {
    if (const toml::node* node = table.get("program")) {
      uses_own_ = true;
      const fs::path path = bench_.folder / text_of(*node, "program");
      if (!fs::is_regular_file(path)) {
        refuse(*node, "there is no program {}", path.string());
      }
      return bench_.files.emplace_back(path);
    }
    uses_suite_ = true;
    const fs::path path = library_path(of_suite);
    if (!fs::is_regular_file(path)) {
      throw UsageError(
          "the conformance suite needs {}, which is built with the tests{} and is not installed",
          path.string(), bench_.for_powerpc ? " and the cross compiler" : "");
    }
    return path;
  }

  void add_rank(const toml::node& node, std::uint32_t rank, std::optional<Device> device,
                const std::string& program) {
    if (!ranks_.insert(rank).second) {
      refuse(node, "rank {} is in two places", rank);
    }
    if (ranks_.size() > most_remote_ranks) {
      refuse(node, "the ranks on links are past the limit of {}", most_remote_ranks);
    }
    add_remote(node, {rank, std::move(device), program});
  }

  void add_remote(const toml::node& node, Remote remote) {
    if (remote.device && !devices_.insert(remote.device->path).second) {
      refuse(node, "two boards are on the device {}", remote.device->path);
    }
    bench_.remotes.push_back(std::move(remote));
  }

  std::string path_;
  toml::table file_;
  Bench bench_;
  std::set<std::uint32_t> ranks_;
  std::set<std::string> devices_;
  bool uses_own_ = false;
  bool uses_suite_ = false;
};

}  // namespace

std::string seconds_text(Milliseconds span) {
  return fmt::format("{} s", std::chrono::duration<double>{span}.count());
}

std::string Remote::name() const {
  return rank ? fmt::format("rank {}", *rank) : "the network board";
}

Bench read_bench(const std::string& path, const std::vector<std::string>& chosen_cases) {
  return Reader{path}.read(chosen_cases);
}

}  // namespace toroid::sim::hil
