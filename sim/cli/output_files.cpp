#include "cli/output_files.hpp"

#include <filesystem>
#include <fstream>
#include <system_error>

#include "input/usage_error.hpp"

namespace toroid::sim {
namespace {

namespace fs = std::filesystem;

void require_good(const std::ofstream& file, const std::string& path) {
  if (!file) {
    throw UsageError("cannot write {}: {}", path, std::generic_category().message(errno));
  }
}

/// Two outputs may share a device, such as /dev/null.
bool are_one_file(const fs::path& one, const fs::path& other) {
  std::error_code missing;
  return fs::exists(one, missing) ? fs::is_regular_file(one) && fs::equivalent(one, other, missing)
                                  : fs::weakly_canonical(fs::absolute(one), missing) ==
                                        fs::weakly_canonical(fs::absolute(other), missing);
}

void try_opening(const std::string& path) {
  std::error_code missing;
  // The reader of a pipe would take this for the end.
  if (fs::is_fifo(path, missing)) {
    return;
  }
  const bool is_new = !fs::exists(fs::symlink_status(path, missing));
  require_good(std::ofstream{path, std::ios::app}, path);
  if (is_new) {
    fs::remove(path);
  }
}

}  // namespace

void require_writable(std::vector<std::string> outputs, std::vector<std::string> inputs) {
  std::error_code missing;
  std::erase(outputs, "");
  std::vector<std::string> taken = std::move(inputs);
  std::erase_if(taken, [&](const std::string& input) { return !fs::exists(input, missing); });
  for (const std::string& path : outputs) {
    try_opening(path);
    for (const std::string& other : taken) {
      if (are_one_file(path, other)) {
        throw UsageError("cannot write {}: it would overwrite {}", path, other);
      }
    }
    taken.push_back(path);
  }
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file{path};
  write(file);
  file.flush();
  require_good(file, path);
}

void write_file(const std::string& path, const std::string& text) {
  write_file(path, [&](std::ostream& file) { file << text; });
}

}  // namespace toroid::sim
