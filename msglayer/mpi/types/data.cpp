#include "mpi/types/data.hpp"

namespace toroid::mpi {
namespace {

MPI_Aint times(std::size_t count, MPI_Aint step) { return static_cast<MPI_Aint>(count) * step; }

class Walk {
 public:
  explicit Walk(Visitor& visitor) : visitor_{visitor} {}

  /// Items of `type`, an extent apart from `origin`.
  void items(const Datatype& type, std::byte* origin, std::size_t skip, std::size_t bytes) const {
    if (is_leaf(type)) {
      runs(type, {shifted(origin, type.true_lb), type.size, 0, type.extent()}, skip, bytes);
      return;
    }
    for (std::size_t index = skip / type.size, within = skip % type.size; bytes != 0;
         ++index, within = 0) {
      const std::size_t length = std::min(bytes, type.size - within);
      item(type, shifted(origin, times(index, type.extent())), within, length);
      bytes -= length;
    }
  }

 private:
  [[nodiscard]] bool is_leaf(const Datatype& type) const {
    if (visitor_.detail == Visitor::Detail::primitives) {
      return type.blocks.empty();
    }
    const bool keeps_pairs =
        visitor_.detail == Visitor::Detail::predefined && !type.basic->is_dense();
    return keeps_pairs ? type.basic == &type : type.contiguous;
  }

  void item(const Datatype& type, std::byte* origin, std::size_t skip, std::size_t bytes) const {
    const std::size_t each = type.size / type.repeats;
    const Block& only = type.blocks[0];
    if (type.blocks.size() == 1 && is_leaf(*only.type) &&
        (only.count == 1 || only.type->is_dense())) {
      runs(*only.type,
           {shifted(origin, only.displacement + only.type->true_lb), each, 0, type.stride}, skip,
           bytes);
      return;
    }
    origin = shifted(origin, times(skip / each, type.stride));
    skip %= each;
    const Block* block = std::ranges::upper_bound(type.blocks, skip, {}, &Block::bytes_before) - 1;
    for (skip -= block->bytes_before; bytes != 0; skip = 0) {
      const std::size_t length = std::min(bytes, block->count * block->type->size - skip);
      items(*block->type, shifted(origin, block->displacement), skip, length);
      bytes -= length;
      if (++block == type.blocks.end()) {
        block = type.blocks.begin();
        origin = shifted(origin, type.stride);
      }
    }
  }

  /// `all` goes on for ever. The first and last runs visited may be parts of its runs.
  void runs(const Datatype& type, const Runs& all, std::size_t skip, std::size_t bytes) const {
    if (all.stride == static_cast<MPI_Aint>(all.bytes)) {
      visitor_.visit({shifted(all.start, static_cast<MPI_Aint>(skip)), bytes, 1, 0}, type);
      return;
    }
    std::byte* start = shifted(all.start, times(skip / all.bytes, all.stride));
    if (const std::size_t within = skip % all.bytes; within != 0) {
      const std::size_t length = std::min(bytes, all.bytes - within);
      visitor_.visit({shifted(start, static_cast<MPI_Aint>(within)), length, 1, 0}, type);
      bytes -= length;
      start = shifted(start, all.stride);
    }
    const std::size_t whole = bytes / all.bytes;
    if (whole != 0) {
      visitor_.visit({start, all.bytes, whole, all.stride}, type);
    }
    if (bytes % all.bytes != 0) {
      visitor_.visit({shifted(start, times(whole, all.stride)), bytes % all.bytes, 1, 0}, type);
    }
  }

  Visitor& visitor_;
};

struct Gatherer final : Visitor {
  void visit(const Runs& runs, const Datatype& /*type*/) override { to = runs.gather(to); }
  std::byte* to = nullptr;
};

struct Scatterer final : Visitor {
  void visit(const Runs& runs, const Datatype& /*type*/) override { from = runs.scatter(from); }
  const std::byte* from = nullptr;
};

}  // namespace

Data Data::of(const void* buffer, Datatype& type, std::size_t count) {
  const std::size_t bytes = count * type.size;
  const bool is_run = bytes == 0 || ((count == 1 ? type.contiguous : type.is_dense()) &&
                                     bytes <= msg::most_message_bytes);
  return {shifted(buffer, is_run ? type.true_lb : 0), &type, bytes, is_run};
}

Data Data::packed(const void* buffer, std::size_t bytes) {
  return of(buffer, predefined_type(MPI_BYTE), bytes);
}

void Data::walk(std::size_t offset, std::size_t length, Visitor& visitor) const {
  if (length != 0) {
    Walk{visitor}.items(*type, buffer(), offset, length);
  }
}

void Data::pack(std::size_t offset, std::byte* to, std::size_t length) const {
  if (is_run) {
    hal::copy(to, start + offset, length);
    return;
  }
  Gatherer gatherer;
  gatherer.to = to;
  walk(offset, length, gatherer);
}

void Data::unpack(std::size_t offset, const std::byte* from, std::size_t length) const {
  if (is_run) {
    hal::copy(start + offset, from, length);
    return;
  }
  Scatterer scatterer;
  scatterer.from = from;
  walk(offset, length, scatterer);
}

Array<std::byte> Data::pack() const {
  Array<std::byte> copy{bytes};
  pack(0, copy.data(), bytes);
  return copy;
}

void Data::copy_to(const Data& to) const {
  if (is_run) {
    to.unpack(0, start, bytes);
  } else if (to.is_run) {
    pack(0, to.start, bytes);
  } else {
    const Array<std::byte> piece{std::min<std::size_t>(bytes, 8192)};
    for (std::size_t offset = 0; offset < bytes; offset += piece.size()) {
      const std::size_t length = std::min(piece.size(), bytes - offset);
      pack(offset, piece.data(), length);
      to.unpack(offset, piece.data(), length);
    }
  }
}

}  // namespace toroid::mpi
