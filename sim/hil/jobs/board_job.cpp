// Remote ranks on the nodes of a network board. The host relays between their links and the
// board's, and checks all that passes.
#include <fmt/format.h>

#include <algorithm>

#include "hil/jobs/jobs.hpp"
#include "machine/geometry.hpp"
#include "model/inspection.hpp"

namespace toroid::sim::hil {
namespace {

namespace type = hal::message_type;

std::string shape_text(const torus::Shape& shape) {
  return size_text(shape.size) + (shape.wraps ? " torus" : " mesh");
}

class Relay {
 public:
  Relay(const Session& session, RemoteRanks& ranks)
      : plan_{session.plan},
        switchboard_{session.switchboard},
        board_{ranks.size()},
        seats_(ranks.size()) {
    const torus::RankMap map = plan_.map();
    for (std::size_t line = 0; line < ranks.size(); ++line) {
      const torus::Place place =
          map.place_of(torus::Rank{session.bench.remotes[line].rank.value()});
      const std::uint32_t node = torus::index_of(plan_.shape.node_at(place.node));
      seats_[node * plan_.ranks_per_node + place.core] = {&ranks[line], node, place.core};
    }
  }

  JobResult run() {
    require_shape();
    while (!std::ranges::all_of(seats_, has_ended)) {
      switchboard_.pump(!switchboard_.has_message(board_) &&
                        std::ranges::none_of(seats_, has_spoken));
      while (switchboard_.has_message(board_)) {
        serve_board(switchboard_.take(board_).unpack());
      }
      for (Seat& seat : seats_) {
        serve_rank(seat);
      }
    }
    JobResult result;
    for (const Seat& seat : seats_) {
      if (seat.rank->exit_status() != 0) {
        result.status = 1;
        result.complaints.push_back(seat.rank->plight());
      }
    }
    return result;
  }

 private:
  struct Seat {
    RemoteRank* rank;
    std::uint32_t node;
    std::uint32_t core;
    bool event = false;
  };

  static bool has_ended(const Seat& seat) { return seat.rank->exit_status().has_value(); }
  static bool has_spoken(const Seat& seat) { return seat.rank->has_spoken(); }

  void require_shape() {
    namespace straps = hal::straps;
    const std::uint32_t word = hal::low_word(switchboard_.identify(board_).unpack().address);
    const torus::Shape shape{{straps::last_x.unpack(word) + 1, straps::last_y.unpack(word) + 1,
                              straps::last_z.unpack(word) + 1},
                             straps::wraps.unpack(word) != 0};
    if (shape.size != plan_.shape.size || shape.wraps != plan_.shape.wraps) {
      switchboard_.fail(board_, fmt::format("it holds a {}, and the bench is a {}",
                                            shape_text(shape), shape_text(plan_.shape)));
    }
  }

  /// A group with no rank of its own belongs to the node's first.
  Seat& owner_of(std::uint32_t node, std::uint32_t group) {
    return seats_[node * plan_.ranks_per_node + (group < plan_.ranks_per_node ? group : 0)];
  }

  void serve_rank(Seat& seat) {
    while (const std::optional<RemoteRank::Request> request = seat.rank->next_request()) {
      if (request->type == type::read_register || request->type == type::write_register) {
        const link::WireLine line = link::to_wire(request->line);
        const bool has_line = request->type == type::write_register && request->is_for_window();
        switchboard_.send(
            board_, {request->type, static_cast<std::uint32_t>(request->address), request->value,
                     has_line ? link::bytes_of(line) : link::Bytes{}, seat.node, seat.core});
      }
    }
    if (seat.rank->is_asleep() && std::exchange(seat.event, false)) {
      seat.rank->wake();
    }
  }

  void serve_board(const link::Message& message) {
    if (message.node >= plan_.shape.nodes()) {
      switchboard_.refuse(board_, message);
    }
    RemoteRank& owner = *owner_of(message.node, message.core).rank;
    if (message.type == type::register_value && owner.is_reading()) {
      owner.answer_read(message.value, link::line_in(message));
    } else if (message.type == type::write_memory) {
      owner.write_memory(message.address, message.data);
    } else if (message.type == type::read_memory && message.value <= hal::cut::data_bytes) {
      std::vector<std::byte> data(message.value);
      owner.read_memory(message.address, data);
      switchboard_.send(board_, {.type = type::memory_data, .data = data, .node = message.node});
    } else if (message.type == type::signal) {
      signal_cores(message.node, message.value);
    } else {
      switchboard_.refuse(board_, message);
    }
  }

  void signal_cores(std::uint32_t node, std::uint32_t lines) {
    if (hal::core_lines::machine_check.unpack(lines) != 0) {
      const Fault fault = describe_fault([&](auto number) { return examine(node, number); });
      throw CaseFailure(fmt::format(
          "node {}: {}", place_text(plan_.shape.coordinates_of(torus::NodeId{node})), fault.text));
    }
    for (std::uint32_t group = 0; group < hal::size::groups; ++group) {
      Seat& seat = owner_of(node, group);
      if (group == seat.core) {
        seat.rank->set_interrupt_line((hal::core_lines::interrupts.unpack(lines) >> group & 1) !=
                                      0);
      }
      seat.event = seat.event || (hal::core_lines::events.unpack(lines) >> group & 1) != 0;
    }
  }

  /// Only for a job that is over: it drops the answers to the ranks' own reads.
  std::uint32_t examine(std::uint32_t node, std::uint32_t number) {
    const auto offset = static_cast<std::uint32_t>(hal::register_at(hal::block::node, 0, number));
    switchboard_.send(board_, {.type = type::read_register, .address = offset, .node = node});
    for (;;) {
      const link::Message answer = switchboard_.await(board_, type::register_value).unpack();
      if (answer.node == node && answer.address == offset) {
        return answer.value;
      }
    }
  }

  const JobPlan& plan_;
  Switchboard& switchboard_;
  std::size_t board_;  // its line
  std::vector<Seat> seats_;
};

}  // namespace

JobResult run_on_board(const Session& session, RemoteRanks& ranks) {
  return Relay{session, ranks}.run();
}

}  // namespace toroid::sim::hil
