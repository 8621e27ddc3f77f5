// Reads the files that users write, within one limit on their size.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace toroid::sim {

/// `what` names the kind of file in a UsageError.
std::string read_text(const std::string& path, std::string_view what);

/// Without a byte-order mark, and whatever ends them.
std::vector<std::string> read_lines(const std::string& path, std::string_view what);

}  // namespace toroid::sim
