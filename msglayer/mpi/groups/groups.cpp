// The calls on groups.
#include "mpi/groups/groups.hpp"

namespace toroid::mpi {
namespace {

using msg::Group;
using msg::Rank;

/// The ranks of a group in the making.
class Roll {
 public:
  explicit Roll(std::size_t most) : ranks_{most} {}

  void add(Rank rank) { ranks_[size_++] = rank; }

  /// Adds the members of `group` that are in `other`, or those that are not.
  void add(const Group& group, const Group& other, bool shared) {
    for (std::uint32_t member = 0; member < group.size; ++member) {
      if ((other.member_of(group.rank_of(member)) != Group::nobody) == shared) {
        add(group.rank_of(member));
      }
    }
  }

  int give(Call& call, MPI_Group* handle) const {
    if (size_ == 0 || call.failed()) {
      return call.give(handle, "newgroup", MPI_GROUP_EMPTY);
    }
    return call.give_handle(handle, "newgroup", call.library().groups,
                            new GroupObject{ranks_.first(size_)});
  }

 private:
  Array<Rank> ranks_;
  std::size_t size_ = 0;
};

/// Members of a group that a program lists, to keep or to leave out.
class Listing {
 public:
  Listing(const char* name, MPI_Group handle)
      : call_{name},
        group_{call_.group(handle).members},
        listed_{group_.size, false},
        roll_{group_.size} {}

  Listing& ranks(int count, const int* ranks) {
    for (const int rank : call_.array(ranks, call_.count(count, "n"), "ranks")) {
      list(rank);
    }
    return *this;
  }

  Listing& ranges(int count, const int* triples) {
    const auto numbers = call_.array(triples, 3 * call_.count(count, "n"), "ranges");
    for (std::size_t index = 0; index < numbers.size(); index += 3) {
      const long long last = numbers[index + 1];
      const int stride = numbers[index + 2];
      call_.require(stride != 0, MPI_ERR_ARG, "a range has a stride of 0");
      for (long long rank = numbers[index];
           (stride > 0 ? rank <= last : rank >= last) && !call_.failed(); rank += stride) {
        list(static_cast<int>(rank));
      }
    }
    return *this;
  }

  int keep(MPI_Group* handle) { return roll_.give(call_, handle); }

  int leave_out(MPI_Group* handle) {
    Roll rest{group_.size};
    for (std::uint32_t member = 0; member < group_.size; ++member) {
      if (!listed_[member]) {
        rest.add(group_.rank_of(member));
      }
    }
    return rest.give(call_, handle);
  }

 private:
  void list(int rank) {
    const std::uint32_t member = call_.member(group_, rank, "a listed rank");
    if (!call_.failed() && call_.require(!std::exchange(listed_[member], true), MPI_ERR_RANK,
                                         "a listed rank", rank, "listed only once")) {
      roll_.add(group_.rank_of(member));
    }
  }

  Call call_;
  const Group& group_;
  Array<bool> listed_;
  Roll roll_;
};

int filter(const char* name, MPI_Group group1, MPI_Group group2, bool shared, MPI_Group* handle) {
  Call call{name};
  const Group& first = call.group(group1).members;
  Roll roll{first.size};
  roll.add(first, call.group(group2).members, shared);
  return roll.give(call, handle);
}

int number_or_undefined(std::uint32_t member) {
  return member == Group::nobody ? MPI_UNDEFINED : as_int(member);
}

}  // namespace

int compare(const Group& a, const Group& b) {
  int likeness = a.size == b.size ? MPI_IDENT : MPI_UNEQUAL;
  for (std::uint32_t member = 0; member < a.size && likeness != MPI_UNEQUAL; ++member) {
    const std::uint32_t there = b.member_of(a.rank_of(member));
    if (there != member) {
      likeness = there == Group::nobody ? MPI_UNEQUAL : MPI_SIMILAR;
    }
  }
  return likeness;
}

void require_subgroup(Call& call, const Group& part, const Group& whole) {
  for (std::uint32_t member = 0; member < part.size; ++member) {
    call.require(whole.member_of(part.rank_of(member)) != Group::nobody, MPI_ERR_GROUP,
                 "group has a member from outside the communicator");
  }
}

GroupObject* joined(const Group& first, const Group& second) {
  const Array<Rank> ranks{first.size + second.size};
  for (std::uint32_t member = 0; member < ranks.size(); ++member) {
    ranks[member] =
        member < first.size ? first.rank_of(member) : second.rank_of(member - first.size);
  }
  return new GroupObject{ranks};
}

extern "C" {

int MPI_Group_size(MPI_Group group, int* size) {
  Call call{"MPI_Group_size"};
  return call.give(size, "size", call.group(group).members.size);
}

int MPI_Group_rank(MPI_Group group, int* rank) {
  Call call{"MPI_Group_rank"};
  return call.give(rank, "rank", number_or_undefined(call.group(group).members.self));
}

int MPI_Group_translate_ranks(MPI_Group group1, int n, const int* ranks1, MPI_Group group2,
                              int* ranks2) {
  Call call{"MPI_Group_translate_ranks"};
  const Group& from = call.group(group1).members;
  const Group& to = call.group(group2).members;
  const auto given = call.array(ranks1, call.count(n, "n"), "ranks1");
  const auto results = call.array(ranks2, given.size(), "ranks2");
  for (std::size_t index = 0; index < results.size() && !call.failed(); ++index) {
    results[index] = given[index] == MPI_PROC_NULL
                         ? MPI_PROC_NULL
                         : number_or_undefined(to.member_of(
                               from.rank_of(call.member(from, given[index], "a listed rank"))));
  }
  return call.result();
}

int MPI_Group_compare(MPI_Group group1, MPI_Group group2, int* result) {
  Call call{"MPI_Group_compare"};
  return call.give(result, "result",
                   compare(call.group(group1).members, call.group(group2).members));
}

int MPI_Group_union(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  Call call{"MPI_Group_union"};
  const Group& first = call.group(group1).members;
  const Group& second = call.group(group2).members;
  Roll roll{first.size + second.size};
  roll.add(first, first, true);
  roll.add(second, first, false);
  return roll.give(call, newgroup);
}

int MPI_Group_intersection(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return filter("MPI_Group_intersection", group1, group2, true, newgroup);
}

int MPI_Group_difference(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return filter("MPI_Group_difference", group1, group2, false, newgroup);
}

int MPI_Group_incl(MPI_Group group, int n, const int* ranks, MPI_Group* newgroup) {
  return Listing{"MPI_Group_incl", group}.ranks(n, ranks).keep(newgroup);
}

int MPI_Group_excl(MPI_Group group, int n, const int* ranks, MPI_Group* newgroup) {
  return Listing{"MPI_Group_excl", group}.ranks(n, ranks).leave_out(newgroup);
}

// NOLINTBEGIN(modernize-avoid-c-arrays): the standard's signatures.
int MPI_Group_range_incl(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {
  return Listing{"MPI_Group_range_incl", group}
      .ranges(n, reinterpret_cast<int*>(ranges))
      .keep(newgroup);
}

int MPI_Group_range_excl(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {
  return Listing{"MPI_Group_range_excl", group}
      .ranges(n, reinterpret_cast<int*>(ranges))
      .leave_out(newgroup);
}
// NOLINTEND(modernize-avoid-c-arrays)

int MPI_Group_free(MPI_Group* group) {
  Call call{"MPI_Group_free"};
  GroupObject& object = call.group(call.handle_at(group, "group"));
  // Any constructor may have returned the empty group, so a program cannot help freeing it.
  return object.predefined ? call.give(group, "group", MPI_GROUP_NULL)
                           : call.free(&object, group, MPI_ERR_GROUP);
}

}  // extern "C"
}  // namespace toroid::mpi
