// Runs the cases of a bench, each as a job of its own.
#pragma once

#include <functional>
#include <memory>

#include "hil/lines/lines.hpp"
#include "link/channel.hpp"

namespace toroid::sim::hil {

struct CaseResult {
  std::string name;
  std::vector<std::string> complaints{};  ///< None if it passed.
  std::string output{};
  std::string errors{};
  Milliseconds time{};
  link::Channel::Counts counts{};
};

/// Gives the program for the simulated ranks, from its path and arguments.
using ProgramOpener = std::function<std::shared_ptr<Program>(const Command&)>;

/// The ranks' output goes to the standard streams as well as into the result.
CaseResult run_case(const Bench& bench, const std::string& name, Lines& lines,
                    const ProgramOpener& open);

/// Cases that were not reached are given as skipped.
std::string junit_report(const std::string& suite, const Bench& bench,
                         const std::vector<CaseResult>& results);

/// What a case is called in reports.
std::string title_of(const std::string& name);

}  // namespace toroid::sim::hil
