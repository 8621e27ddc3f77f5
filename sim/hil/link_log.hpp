// The link's log: every byte each way, and when it crossed, as lines of JSON.
#pragma once

#include <memory>

#include "hil/lines/lines.hpp"

namespace toroid::sim::hil {

/// These throw UsageError for a file that cannot be written or read.

/// The same lines, with all that happens on them written to `path`.
std::unique_ptr<Lines> record_lines(std::unique_ptr<Lines> lines, const Bench& bench,
                                    const std::string& path);

/// Lines that do what the log says. It is an error for the run to send anything else than it did.
std::unique_ptr<Lines> replay_lines(const Bench& bench, const std::string& path);

std::vector<std::string> cases_in_log(const std::string& path);

/// Prints each frame in words.
void show_log(const std::string& path);

}  // namespace toroid::sim::hil
