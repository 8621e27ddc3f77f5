#include "report/files/wave_file.hpp"

#include <Vtraced_node.h>
#include <fmt/format.h>
#include <verilated_fst_c.h>

#include <cerrno>
#include <cstring>
#include <deque>
#include <node_inputs.hpp>
#include <system_error>

#include "input/usage_error.hpp"
#include "observe/node/wave_log.hpp"

namespace toroid::sim {
namespace {

/// A tick's edge comes half way through it, after its inputs.
std::uint64_t picoseconds_at(Tick tick, bool edge) {
  const double start = seconds_at(tick);
  return static_cast<std::uint64_t>((start + (edge ? seconds_at(Tick{1}) / 2 : 0)) * 1e12);
}

class Replay {
 public:
  Replay(VerilatedContext& context, const std::string& name, const WaveLog& log)
      : node_{&context, name.c_str()}, player_{log} {}

  Vtraced_node& node() { return node_; }
  [[nodiscard]] Tick next_edge() const { return player_.next_edge(); }

  /// With the clocks low. An idle node is given nothing.
  void present_inputs(Tick now) {
    has_edge_ = next_edge() == now;
    if (has_edge_) {
      const std::uint32_t* word = player_.take_inputs().data();
      for_each_input(node_, [&](auto& pin) {
        std::memcpy(&pin, word, sizeof pin);
        word += words_of(pin);
      });
    }
    node_.clk_i = 0;
    node_.eval();
  }

  void edge() {
    if (has_edge_) {
      node_.clk_i = 1;
      node_.eval();
    }
  }

  /// Those that set a node up all come before its first tick.
  void skip_reset() {
    while (next_edge() == Tick{0}) {
      present_inputs(Tick{0});
      edge();
    }
  }

 private:
  Vtraced_node node_;
  WavePlayer player_;
  bool has_edge_ = false;
};

/// The FST writer reports no error, but a write of its that fails leaves one in errno.
void require_written(const std::string& path) {
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) {
    throw UsageError("cannot write all of {}: {}", path, std::generic_category().message(errno));
  }
}

}  // namespace

void write_waves(const std::string& path, const std::vector<WaveLog>& logs, const Scope& scope) {
  VerilatedContext context;
  context.threads(1);
  context.assertOn(false);
  context.traceEverOn(true);
  Verilated::threadContextp(&context);
  std::deque<Replay> replays;
  VerilatedFstC file;
  for (const torus::NodeId id : scope.wave_nodes) {
    // A node that nothing ever woke has no log.
    static const WaveLog nothing;
    const auto log = std::ranges::find(logs, id, &WaveLog::node);
    const std::string name = fmt::format("node_{}", fmt::join(scope.shape.coordinates_of(id), "_"));
    replays.emplace_back(context, name, log != logs.end() ? *log : nothing);
    replays.back().node().trace(&file, 99);
    replays.back().skip_reset();
  }
  errno = 0;
  file.open(path.c_str());

  const auto step = [&](Tick now) {
    for (const bool edge : {false, true}) {
      for (Replay& replay : replays) {
        edge ? replay.edge() : replay.present_inputs(now);
      }
      if (scope.span.holds(now)) {
        file.dump(picoseconds_at(now, edge));
      }
    }
  };
  // The span's first tick is shown even if every node is idle then.
  for (Tick next = scope.span.start;;) {
    const Tick now =
        std::min(next, std::ranges::min_element(replays, {}, &Replay::next_edge)->next_edge());
    if (now == Tick::never) {
      break;
    }
    step(now);
    next = now == next ? Tick::never : next;
  }
  file.close();
  require_written(path);
}

}  // namespace toroid::sim
