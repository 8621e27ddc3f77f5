// Where Toroid's other parts are. An installation can be moved, so no path is built in.
#pragma once

#include <filesystem>

namespace toroid::sim {

/// That of the running command, and of those built with it.
inline std::filesystem::path command_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

inline std::filesystem::path library_path(const std::filesystem::path& name) {
  return command_folder().parent_path() / "lib" / name;
}

}  // namespace toroid::sim
