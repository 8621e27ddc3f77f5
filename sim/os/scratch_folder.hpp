// A new folder that only this user can enter. It goes, with all that it holds, when this object
// does.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace toroid::sim {

class ScratchFolder {
 public:
  explicit ScratchFolder(const std::string& prefix)
      : path_{absolute(std::filesystem::temp_directory_path()) / (prefix + "XXXXXX")} {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
    }
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace toroid::sim
