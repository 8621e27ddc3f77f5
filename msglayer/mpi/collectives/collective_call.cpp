#include "mpi/collectives/collective_call.hpp"

namespace toroid::mpi {

CollectiveCall::CollectiveCall(const Form& form, MPI_Comm handle)
    : Call{form.name}, comm{communicator(handle)}, form_{form} {
  if (!form.blocks) {
    require_pointer(form.request, "request");
  }
}

Role CollectiveCall::role(int root) {
  if (comm.is_inter() && (root == MPI_ROOT || root == MPI_PROC_NULL)) {
    return root == MPI_ROOT ? Role::root : Role::bystander;
  }
  member(comm.peers, root, "root", MPI_ERR_ROOT);
  return !comm.is_inter() && root == comm.self ? Role::root : Role::other;
}

bool CollectiveCall::begin(const Signature& signature) {
  if (failed()) {
    return false;
  }
  compare_calls(*this, comm, comm.is_inter() ? Signature{} : signature, form_.blocks);
  if (!work) {
    work = new Work{comm};
  }
  static_cast<void>(new_request(*this, *work));
  return true;
}

int CollectiveCall::end() {
  work->go();
  if (form_.blocks) {
    return complete(*this, work->request, MPI_STATUS_IGNORE);
  }
  *form_.request = work->request;
  return result();
}

void CollectiveCall::copy(const Data& from, const Data& to) {
  if (from.bytes > to.bytes) {
    fail(MPI_ERR_TRUNCATE,
         "%s: message truncated: this rank sent itself %zu bytes, and the buffer holds %zu",
         from.bytes, to.bytes);
  } else {
    from.copy_to(to);
  }
}

}  // namespace toroid::mpi
