#include "mpi/base/counted.hpp"

namespace toroid::mpi {

void Counted::drop() {
  if (--references == 0) {
    delete this;
  }
}

}  // namespace toroid::mpi
