// Remote ranks on simulated nodes. Simulated time stands still while a burst crosses a link, and a
// remote rank counts as working until it says that it sleeps. So no slowness in real time can look
// like a deadlock.
#include <algorithm>

#include "hil/jobs/jobs.hpp"

namespace toroid::sim::hil {
namespace {

/// How often a remote rank's core looks for a request, and a busy model looks at the links.
constexpr std::uint64_t ticks_between_looks = 32;

class RemoteCore final : public Core {
 public:
  RemoteCore(const Seat& seat, RemoteRank& remote) : Core{seat}, remote_{remote} {}

  void read_memory(std::uint64_t address, std::span<std::byte> into) override {
    remote_.read_memory(address, into);
  }
  void write_memory(std::uint64_t address, std::span<const std::byte> from) override {
    remote_.write_memory(address, from);
  }
  [[nodiscard]] std::uint64_t peak_firmware_bytes() const override { return 0; }

  /// Whether it has nothing to do until more comes over its link.
  [[nodiscard]] bool awaits_link() const { return awaits_link_ && !remote_.has_spoken(); }
  [[nodiscard]] bool network_is_busy() const { return seat().partition.busy(); }

 private:
  void resume(Tick now) override {
    remote_.set_interrupt_line(interrupt_raised());
    if (remote_.is_reading()) {
      remote_.answer_read(last_read(), last_line());
    } else if (remote_.is_asleep()) {
      remote_.wake();
    }
    const std::optional<RemoteRank::Request> request = remote_.next_request();
    awaits_link_ = !request;
    if (!request) {
      doze_until(now + ticks_between_looks);
    } else if (carry_out(*request, now)) {
      resume_at(now + 1);
    }
  }

  /// Returns false if the hardware will resume the core, or nothing will.
  bool carry_out(const RemoteRank::Request& request, Tick now) {
    namespace type = hal::message_type;
    if (request.type == type::sleep) {
      return take_event_or_sleep(remote_.waiting(), now);
    }
    if (request.type == type::exit) {
      note_exit(static_cast<int>(request.value), now);
      return false;
    }
    const bool writes = request.type == type::write_register;
    if (request.is_for_window()) {
      access_window(request.address, writes, request.line);
    } else {
      access_register(request.address, writes, request.value);
    }
    return writes;
  }

  RemoteRank& remote_;
  bool awaits_link_ = false;
};

class MixedProgram final : public Program {
 public:
  MixedProgram(const Session& session, RemoteRanks& ranks, Program* simulated)
      : session_{session}, ranks_{ranks}, simulated_{simulated} {}

  /// The links belong to this process, so every rank stays in it.
  Needs prepare(std::uint32_t ranks) override {
    return {simulated_ != nullptr ? simulated_->prepare(ranks).bytes_per_rank : 0};
  }

  std::unique_ptr<Core> make_core(const Seat& seat) override {
    const std::vector<Remote>& remotes = session_.bench.remotes;
    const auto remote = std::ranges::find(remotes, seat.personality.rank, &Remote::rank);
    if (remote == remotes.end()) {
      std::unique_ptr<Core> core = simulated_->make_core(seat);
      simulated_cores_.push_back(core.get());
      return core;
    }
    auto core = std::make_unique<RemoteCore>(
        seat, ranks_[static_cast<std::size_t>(remote - remotes.begin())]);
    remote_cores_.push_back(core.get());
    return core;
  }

  void keep_in_touch(Tick now) {
    const bool idle = only_links_can_act();
    if (idle || now >= next_look_) {
      session_.switchboard.pump(idle);
      next_look_ = now + ticks_between_looks;
    }
  }

 private:
  [[nodiscard]] bool only_links_can_act() const {
    const auto rests = [](Core* core) { return core->exit_status() || core->activity().asleep; };
    return !remote_cores_.front()->network_is_busy() &&
           std::ranges::all_of(
               remote_cores_,
               [&](RemoteCore* core) { return core->awaits_link() || rests(core); }) &&
           std::ranges::all_of(simulated_cores_, rests);
  }

  const Session& session_;
  RemoteRanks& ranks_;
  Program* simulated_;
  std::vector<RemoteCore*> remote_cores_;
  std::vector<Core*> simulated_cores_;
  Tick next_look_{};
};

}  // namespace

JobResult run_on_model(const Session& session, RemoteRanks& ranks, Program* simulated) {
  MixedProgram program{session, ranks, simulated};
  JobPlan plan = session.plan;
  plan.on_progress = [&](Tick now) { program.keep_in_touch(now); };
  return run_job(plan, program);
}

}  // namespace toroid::sim::hil
