// Info objects: keys and values of text, in the order in which they were first set.
#pragma once

#include "mpi/base/object.hpp"

namespace toroid::mpi {

struct Info : Object {
  struct Entry : Pooled {
    Entry* next = nullptr;
    Array<char> key, value;
  };

  [[nodiscard]] Entry* find(const char* key) const;

  void set(const char* key, const char* value);

  List<Entry> entries;
};

}  // namespace toroid::mpi
