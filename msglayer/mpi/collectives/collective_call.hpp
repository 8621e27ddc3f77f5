// A call of a collective, in either of its forms. It checks its arguments, calls `begin`, plans
// the work, and calls `end`.
#pragma once

#include "mpi/collectives/checking.hpp"
#include "mpi/collectives/planning/work.hpp"

namespace toroid::mpi {

struct Form {
  const char* name;
  MPI_Request* request;
  bool blocks;
};

[[nodiscard]] inline Form blocking(const char* name) { return {name, nullptr, true}; }
[[nodiscard]] inline Form non_blocking(const char* name, MPI_Request* request) {
  return {name, request, false};
}

/// This rank's part in a collective that has a root.
enum class Role : std::uint8_t { root, other, bystander };

class CollectiveCall : public Call {
 public:
  CollectiveCall(const Form& form, MPI_Comm handle);

  [[nodiscard]] bool blocks() const { return form_.blocks; }
  [[nodiscard]] Role role(int root);

  /// False if the call has failed. It makes `work`, unless the caller has.
  [[nodiscard]] bool begin(const Signature& signature);
  int end();

  /// For a member's block to itself.
  void copy(const Data& from, const Data& to);

  Communicator& comm;
  Ref<Work> work;

 private:
  Form form_;
};

}  // namespace toroid::mpi
