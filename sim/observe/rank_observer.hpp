// Where one rank's time goes. Its core tells it, in cycles of the rank's own clock.
#pragma once

#include <string>
#include <vector>

#include "hal/kernel_types.hpp"
#include "observe/findings/findings.hpp"
#include "observe/scope.hpp"

namespace toroid::sim {

class RankObserver {
 public:
  RankObserver(const Scope& scope, torus::Rank rank);

  /// Calls nest when a callback makes one. Time belongs to the innermost.
  void enter_call(const char* name, std::uint64_t cycle);
  void leave_call(std::uint64_t cycle);

  void falls_asleep(const hal::Waiting& note, std::uint64_t cycle);
  void wakes(std::uint64_t cycle);

  /// `spinning` says that the program has done next to nothing since its last vain poll.
  void polled_in_vain(const hal::Waiting& note, bool spinning, std::uint64_t cycle);
  void looked_for_packet(std::uint64_t cycle) { last_poll_ = cycle; }

  void note(hal::QueueChange change);
  void exits(std::uint64_t cycle);

  RankCounters finish(const Periods& periods, Tick end, Timeline& timeline);

 private:
  enum class Use : std::uint8_t { computing, working, waiting };

  struct Call {
    const char* key;
    std::string name;
    CallCounters counters;
  };

  struct Frame {
    std::size_t call;
    std::uint64_t start;
    std::uint64_t waiting = 0;
    bool in_vain = false;
    bool spins = false;  ///< It carries on from the last call, which was in vain too.
  };

  [[nodiscard]] Use present_use() const;
  void catch_up(std::uint64_t cycle, Use before_the_call = Use::computing);
  void spend(std::uint64_t until, Use use);
  void close_stretch();
  void trace(const Frame& frame, std::uint64_t end);
  Series& series_of(Use use);

  const Scope& scope_;
  RankCounters counters_;
  std::vector<Call> calls_;
  std::vector<Frame> frames_;
  std::uint64_t accounted_ = 0;      // all time before this
  std::uint64_t stretch_start_ = 0;  // since when it has all had one use
  Use stretch_use_ = Use::computing;
  std::uint64_t last_poll_ = 0;
  std::optional<std::uint32_t> awaited_receiver_;
  bool asleep_ = false;
  bool sleep_is_a_call_ = false;
  bool last_was_vain_ = false;
  bool has_exited_ = false;
  std::uint64_t posted_ = 0;
  std::uint64_t unexpected_ = 0;
  EventLog<CallEvent> events_;
};

}  // namespace toroid::sim
