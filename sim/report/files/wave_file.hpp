// Waveforms in FST, which GTKWave opens.
#pragma once

#include <string>
#include <vector>

#include "observe/findings/findings.hpp"
#include "observe/scope.hpp"

namespace toroid::sim {

/// Gives each log to a node that can be traced, and writes every signal over the scope's span.
void write_waves(const std::string& path, const std::vector<WaveLog>& logs, const Scope& scope);

}  // namespace toroid::sim
