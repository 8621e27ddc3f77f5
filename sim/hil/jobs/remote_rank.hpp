// A rank on the far end of a link, as its node sees it, be that node simulated or on a board.
// It plays the control system too: it starts the rank, and takes its last words.
#pragma once

#include <optional>

#include "hil/jobs/switchboard.hpp"
#include "kernel/rank_memory.hpp"

namespace toroid::sim::hil {

/// What all the ranks of one case share.
struct Session {
  const Bench& bench;
  const JobPlan& plan;
  Switchboard& switchboard;
  std::string argument;
};

class RemoteRank {
 public:
  /// One of `write_register`, `read_register`, `sleep` and `exit`.
  struct Request {
    std::uint32_t type;
    hal::RegisterAddress address;
    std::uint32_t value;
    hal::Line line;

    [[nodiscard]] bool is_for_window() const {
      return link::is_window(static_cast<std::uint32_t>(address));
    }
  };

  /// Waits for the rank to answer, and starts it.
  RemoteRank(const Session& session, std::size_t line);
  RemoteRank(const RemoteRank&) = delete;
  RemoteRank& operator=(const RemoteRank&) = delete;

  /// Whether `next_request` has anything to look at.
  [[nodiscard]] bool has_spoken() const;

  /// There is none while the last is unanswered, or after `exit`.
  std::optional<Request> next_request();

  /// Only one of the two goes, according to what was read.
  void answer_read(std::uint32_t value, const hal::Line& line);
  void wake();
  void set_interrupt_line(bool raised);

  /// They fail the case if the rank has not declared that memory.
  void read_memory(std::uint64_t address, std::span<std::byte> into);
  void write_memory(std::uint64_t address, std::span<const std::byte> from);

  [[nodiscard]] bool is_reading() const { return last_.type == hal::message_type::read_register; }
  [[nodiscard]] bool is_asleep() const { return last_.type == hal::message_type::sleep; }
  [[nodiscard]] std::optional<int> exit_status() const;
  [[nodiscard]] const hal::Waiting& waiting() const { return waiting_; }

  /// What it is doing, for a case that has run out of time.
  [[nodiscard]] std::string plight() const;

 private:
  void require_abi();
  void start();
  std::optional<Request> take(const link::Message& message);
  void note_waiting(const link::Message& message);
  void print(std::string_view text);
  void signal(bool event);
  void require_declared(std::string_view access, std::uint64_t address, std::size_t bytes);

  const Session& session_;
  Switchboard& switchboard_;
  std::size_t line_;
  std::uint32_t rank_;
  Description paged_machine_;
  RankMemory declared_{paged_machine_};
  std::vector<Printout> printouts_;
  Console console_{rank_, printouts_};
  Request last_{};
  bool interrupt_raised_ = false;
  std::string call_;
  hal::Waiting waiting_;
  std::string cause_;
};

}  // namespace toroid::sim::hil
