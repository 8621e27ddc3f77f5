// A program built by toroid-cc for PowerPC. Each rank runs it on an emulated core.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "emulated/program/call_watch.hpp"
#include "emulated/program/profile.hpp"
#include "job/job.hpp"

namespace toroid::sim::ppc {

class EmulatedProgram : public Program {
 public:
  /// `command` is the program and its arguments. Throws UsageError if it cannot run on `machine`.
  EmulatedProgram(std::vector<std::string> command, const Description& machine, bool profiled);
  ~EmulatedProgram() override;

  Needs prepare(std::uint32_t ranks) override;
  std::unique_ptr<Core> make_core(const Seat& seat) override;
  void gather(Team& team) override;

  /// After a profiled run.
  [[nodiscard]] std::string profile() const { return sum_of_profiles().table(); }

 private:
  [[nodiscard]] Profile sum_of_profiles() const;

  std::vector<std::string> command_;
  Executable executable_;
  int image_file_;
  bool profiled_;
  std::deque<Profile> profiles_;
  std::optional<Landmarks> landmarks_;
};

}  // namespace toroid::sim::ppc
