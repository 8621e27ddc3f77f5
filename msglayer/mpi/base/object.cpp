#include "mpi/base/object.hpp"

namespace toroid::mpi {

Object::~Object() {
  if (table != nullptr) {
    const auto place = static_cast<std::uint32_t>(handle - table->null_);
    table->places_[place] = nullptr;
    table->first_free_ = std::min(table->first_free_, place);
  }
}

void Handles::seat(Object& object, int handle) {
  object.table = this;
  object.handle = handle;
  places_[handle - null_] = &object;
}

void Handles::predefine(Object& object, int handle) {
  seat(object, handle);
  object.predefined = true;
  ++object.references;
}

int Handles::issue(Object& object) {
  constexpr std::size_t most_objects = 1 << 24;
  if (object.table == nullptr) {
    while (first_free_ < places_.size() && places_[first_free_] != nullptr) {
      ++first_free_;
    }
    if (first_free_ == most_objects) {
      hal::abort_job(1, "MPI has run out of handles: the limit is %zu of a kind", most_objects);
    }
    if (first_free_ == places_.size()) {
      Array<Object*> more{2 * places_.size(), nullptr};
      std::ranges::copy(places_, more.begin());
      places_ = std::move(more);
    }
    seat(object, null_ + static_cast<int>(first_free_));
  }
  ++object.handles;
  ++object.references;
  return object.handle;
}

void Handles::withdraw(Object& object, int& handle) const {
  handle = null_;
  if (!object.predefined) {
    --object.handles;
    object.drop();
  }
}

}  // namespace toroid::mpi
