// One rank's file descriptors. Each stands for a descriptor of the host's, or for the console.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

namespace toroid::sim::ppc {

class Descriptors {
 public:
  /// Opens 0, 1 and 2.
  Descriptors();

  /// The host's descriptor, or -1, which any host call refuses. 1 and 2 mean the console.
  [[nodiscard]] int on_host(std::uint32_t descriptor) const;

  // These return a descriptor, or an error's number negated.
  std::int64_t adopt(int host_descriptor);
  std::int64_t copy_to_lowest(std::uint32_t descriptor, std::uint32_t least);
  std::int64_t copy(std::uint32_t descriptor, std::uint32_t to);
  std::int64_t close(std::uint32_t descriptor);

 private:
  [[nodiscard]] std::uint32_t lowest_free(std::uint32_t least) const;

  std::map<std::uint32_t, std::shared_ptr<const int>> open_;
};

}  // namespace toroid::sim::ppc
