// The files that a command writes. Every function here throws UsageError if it cannot do its job.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace toroid::sim {

/// For before the work begins. It changes no file, and sees that no output is also an input or
/// another output. Empty paths, and inputs that name no file, are passed over.
void require_writable(std::vector<std::string> outputs, std::vector<std::string> inputs);

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::string& path, const std::string& text);

}  // namespace toroid::sim
