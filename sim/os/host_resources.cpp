#include "os/host_resources.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace toroid::sim {

std::uint32_t ranks_for_one_process(std::uint64_t mappings_per_rank) {
  // The dynamic loader's time grows with the square of the number of copies.
  constexpr std::uint64_t most = 4096;
  constexpr std::uint64_t spare_mappings = 2000;
  constexpr std::uint64_t spare_files = 64;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  std::uint64_t mappings = 0;
  std::ifstream{"/proc/sys/vm/max_map_count"} >> mappings;
  return static_cast<std::uint32_t>(std::min(
      {most, (mappings - spare_mappings) / mappings_per_rank, files.rlim_max - spare_files}));
}

int copy_to_memory_file(const std::string& path, std::span<const char> bytes) {
  const int copy = memfd_create(
      std::filesystem::path{path}.filename().string().substr(0, 200).c_str(), MFD_CLOEXEC);
  if (copy < 0 || write(copy, bytes.data(), bytes.size()) != std::ssize(bytes)) {
    throw std::system_error(errno, std::generic_category(), "cannot copy the program for a rank");
  }
  return copy;
}

}  // namespace toroid::sim
