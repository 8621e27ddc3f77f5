// The objects that a program holds by handle.
#pragma once

#include <mpi.h>

#include "mpi/base/counted.hpp"
#include "mpi/base/text.hpp"

namespace toroid::mpi {

class Handles;

/// Each handle that the program holds counts as a reference too.
struct Object : Counted {
  ~Object() override;

  Handles* table = nullptr;
  int handle = 0;
  std::uint32_t handles = 0;
  bool predefined = false;
};

/// The objects of one kind. A handle is the kind's null handle plus a place in this table.
class Handles {
 public:
  /// Places below `reserved` are for the null handle and predefined objects.
  Handles(int null, std::uint32_t reserved, std::uint32_t least_places = 0)
      : null_{null}, first_free_{reserved}, places_{std::max(reserved, least_places), nullptr} {}

  [[nodiscard]] Object* find(int handle) const {
    const unsigned place = static_cast<unsigned>(handle) - static_cast<unsigned>(null_);
    // The first place is the null handle's, and always empty, so a stray handle needs no branch.
    return places_[place & -static_cast<unsigned>(place < places_.size())];
  }

  /// The table must have that place.
  [[nodiscard]] Object* at(std::uint32_t place) const { return places_[place]; }

  /// Some are null.
  [[nodiscard]] const Array<Object*>& all() const { return places_; }

  [[nodiscard]] int null() const { return null_; }

  /// The object lasts for ever.
  void predefine(Object& object, int handle);

  /// Gives the program one more handle. All of an object's are equal.
  [[nodiscard]] int issue(Object& object);

  /// Takes one back, and makes it null.
  void withdraw(Object& object, int& handle) const;

 private:
  friend Object;

  void seat(Object& object, int handle);

  int null_;
  std::uint32_t first_free_;  // no place before it is free
  Array<Object*> places_;
};

struct Attribute;

/// A communicator, datatype or window.
struct Annotated : Object {
  Array<char> name;
  Attribute* attributes = nullptr;  ///< The newest first.
};

struct ErrorHandler : Object {
  MPI_Comm_errhandler_function* function = nullptr;
};

/// A communicator or window.
struct Reporter : Annotated {
  Ref<ErrorHandler> errors;
};

}  // namespace toroid::mpi
