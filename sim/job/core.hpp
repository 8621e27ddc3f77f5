// One core running one rank, as the job sees it. A CPU back end derives from this.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hal/kernel_types.hpp"
#include "job/console.hpp"
#include "model/calendar.hpp"
#include "model/partition.hpp"
#include "torus/rank_map.hpp"

namespace toroid::sim {

class RankObserver;

/// Why a job ends early.
struct Failure {
  torus::Rank rank;
  std::string cause;
  int status = 1;
};

/// What the cores of one partition share.
struct Crew {
  Calendar calendar;
  std::vector<Printout> printouts;
  std::vector<Failure> failures;
  std::optional<torus::NodeId> faulted;  ///< The lowest that has raised a machine check.
};

/// Where a core sits.
struct Seat {
  const Description& machine;
  hal::Personality personality;
  torus::NodeId node;
  unsigned core;
  Partition& partition;
  Crew& crew;
  RankObserver* observer = nullptr;
};

/// How a rank has been spending its time, from which the job tells that it is stuck.
struct Activity {
  hal::Waiting waiting;
  bool asleep = false;  ///< Only the hardware can wake it.
  Tick last_worked{};   ///< Since then it has slept, or only polled in vain.
  Tick last_polled{};
  std::uint64_t vain_polls = 0;
};

class Core {
 public:
  /// About how much of one is touched each time that it is attended.
  static constexpr std::size_t usual_bytes = 704;

  explicit Core(const Seat& seat);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  virtual ~Core() = default;

  /// The calendar's call. It runs the rank until that is ahead of `now` or must wait.
  void attend(Tick now) {
    if (now == due_) {
      due_ = Tick::never;
      dozing_ = false;
      now < stop_ ? resume(now) : halt();
    }
  }

  /// A hint that it is about to be attended.
  virtual void prefetch() const {}

  /// From then on, it never runs again.
  void stop_at(Tick when) { stop_ = when; }

  void register_read(std::uint32_t value, Tick now);
  void line_read(const hal::Line& line, Tick now);
  void signal_event(Tick now);
  void set_interrupt_line(bool raised, Tick now);

  /// The DMA engine's view of this rank's memory. A bad address is the rank's failure.
  virtual void read_memory(std::uint64_t address, std::span<std::byte> into) = 0;
  virtual void write_memory(std::uint64_t address, std::span<const std::byte> from) = 0;

  [[nodiscard]] virtual std::uint64_t peak_firmware_bytes() const = 0;

  [[nodiscard]] torus::Rank rank() const { return torus::Rank{seat_.personality.rank}; }
  [[nodiscard]] const std::optional<int>& exit_status() const { return exit_status_; }
  [[nodiscard]] Activity& activity() { return activity_; }
  [[nodiscard]] Console& console() { return console_; }

 protected:
  virtual void resume(Tick now) = 0;

  [[nodiscard]] const Seat& seat() const { return seat_; }

  /// Replaces any earlier appointment.
  void resume_at(Tick when);

  /// The same, but an interrupt resumes it sooner.
  void doze_until(Tick when);
  [[nodiscard]] bool interrupt_raised() const { return interrupt_raised_; }

  /// After a read, the core is resumed when `last_read()` has the answer.
  void access_register(hal::RegisterAddress address, bool write, std::uint32_t data);
  [[nodiscard]] std::uint32_t last_read() const { return last_read_; }
  void access_window(hal::RegisterAddress window, bool write, const hal::Line& line);
  [[nodiscard]] const hal::Line& last_line() const { return last_line_; }

  /// Returns true if there has been an event. Otherwise the core is resumed at the next.
  [[nodiscard]] bool take_event_or_sleep(const hal::Waiting& note, Tick now);

  void note_work(Tick now);
  void note_vain_poll(const hal::Waiting& note, Tick now);
  void note_exit(int status, Tick now);
  void fail(std::string cause, int status = 1);

 private:
  void halt();

  Seat seat_;
  Tick stop_ = Tick::never;
  Tick due_ = Tick::never;
  bool event_ = false;
  bool interrupt_raised_ = false;
  bool dozing_ = false;
  std::uint32_t last_read_ = 0;
  hal::Line last_line_{};
  Activity activity_;
  std::optional<int> exit_status_;
  Console console_;
};

}  // namespace toroid::sim
