// Where Toroid's other parts are. An installation can be moved, so no path is built in.
#pragma once

#include <filesystem>

namespace toroid::sim {

/// For a command.
inline std::filesystem::path library_path(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / name;
}

}  // namespace toroid::sim
