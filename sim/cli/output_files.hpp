// The files that a command writes. Every function here throws UsageError if it cannot do its job.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace toroid::sim {

/// For before the work begins. It changes no file, and sees that no two paths name the same one.
void require_writable(const std::vector<std::string>& outputs,
                      const std::vector<std::string>& inputs);

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::string& path, const std::string& text);

}  // namespace toroid::sim
