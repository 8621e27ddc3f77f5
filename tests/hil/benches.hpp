// What the tests of `toroid hil` share.
#pragma once

#include "support/command.hpp"

namespace toroid::test {

/// The bench is written to bench.toml. `trials` and `trials_link` are the builds of
/// programs/hil_trials.cpp, and those for PowerPC are in ppc450/.
Outcome hil(const std::string& bench, const std::string& arguments = "");

/// One of examples/benches, with more options for its cable.
std::string example_bench(const std::string& name, const std::string& cable_options = "");

/// An attribute or a property in report.xml.
int number_in_report(const std::string& name);

/// Runs the whole suite, and leaves report.xml and link.log.
Outcome check_conformance(const std::string& bench);

/// With no stand-in to be had, the replay must write the same report as the run.
void check_replay(const std::string& bench, const Outcome& recorded);

}  // namespace toroid::test
