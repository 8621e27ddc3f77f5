// Random nested datatypes, beside plain lists of the bytes that they cover.
#include <algorithm>
#include <array>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

/// A datatype, and the offset of each of its bytes in the order that they are sent.
struct Shape {
  MPI_Datatype type;
  int* offsets;
  int size;
  int extent;

  void append(const Shape& part, int displacement, int count) {
    for (int item = 0; item < count; ++item) {
      for (int byte = 0; byte < part.size; ++byte) {
        offsets[size++] = displacement + item * part.extent + part.offsets[byte];
      }
    }
  }
};

Shape primitive(Sequence& random) {
  const int kind = pick(random, 4);
  Shape shape{std::array{MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE}[static_cast<std::size_t>(kind)],
              make_values(8), 1 << kind, 1 << kind};
  for (int byte = 0; byte < shape.size; ++byte) {
    shape.offsets[byte] = byte;
  }
  return shape;
}

/// No byte is covered twice, so it can be received into. Its bounds are set to start at 0.
Shape random_shape(Sequence& random, int depth) {
  if (depth == 0) {
    return primitive(random);
  }
  const Shape inner = random_shape(random, depth - 1);
  const Shape second = random_shape(random, pick(random, depth));
  const int count = 1 + pick(random, 3);
  const int length = 1 + pick(random, 3);
  const int stride = length + pick(random, 3);
  const int span = count * stride * inner.extent;
  Shape shape{MPI_DATATYPE_NULL, make_values(9 * (inner.size + second.size)), 0, span};
  const int kind = pick(random, 4);
  if (kind == 0) {
    shape.type = result_of(MPI_Type_vector, count, length, stride, inner.type);
    for (int block = 0; block < count; ++block) {
      shape.append(inner, block * stride * inner.extent, length);
    }
  } else if (kind == 1) {
    const std::array lengths{length, count > 1 ? pick(random, length + 1) : 0, count > 2 ? 1 : 0};
    const std::array places{(count - 1) * stride, 0, stride};
    shape.type = result_of(MPI_Type_indexed, 3, lengths.data(), places.data(), inner.type);
    for (std::size_t block = 0; block < 3; ++block) {
      shape.append(inner, places[block] * inner.extent, lengths[block]);
    }
  } else if (kind == 2) {
    const std::array lengths{count, length};
    const std::array<MPI_Aint, 2> places{span, 0};
    const std::array types{second.type, inner.type};
    shape.type = result_of(MPI_Type_create_struct, 2, lengths.data(), places.data(), types.data());
    shape.append(second, span, count);
    shape.append(inner, 0, length);
    shape.extent += count * second.extent;
  } else {
    const std::array sizes{count, stride};
    const std::array parts{1 + pick(random, count), length};
    const std::array starts{count - parts[0], stride - length};
    shape.type = result_of(MPI_Type_create_subarray, 2, sizes.data(), parts.data(), starts.data(),
                           MPI_ORDER_C, inner.type);
    for (int row = starts[0]; row < count; ++row) {
      shape.append(inner, (row * stride + starts[1]) * inner.extent, length);
    }
  }
  MPI_Datatype loose = shape.type;
  shape.type = committed(result_of(MPI_Type_create_resized, loose, 0, shape.extent));
  MPI_Type_free(&loose);
  return shape;
}

struct Trial {
  explicit Trial(int seed)
      : random{seed},
        item{random_shape(random, 1 + seed % 3)},
        count{seed % 4 == 0 ? 1 + 20000 / item.size : pick(random, 4)},
        all{MPI_DATATYPE_NULL, make_values(count * item.size), 0, count * item.extent} {
    all.append(item, 0, count);
    fill({source, static_cast<std::size_t>(all.extent)}, seed);
  }

  [[nodiscard]] bool is_packed(const std::uint8_t* packed) const {
    return std::equal(all.offsets, all.offsets + all.size, packed,
                      [&](int offset, std::uint8_t byte) { return source[offset] == byte; });
  }

  /// And that nothing else was written.
  [[nodiscard]] bool is_laid_out(const std::uint8_t* copy) const {
    return std::all_of(all.offsets, all.offsets + all.size,
                       [&](int offset) { return copy[offset] == source[offset]; }) &&
           std::count(copy, copy + all.extent + 1, 0) == all.extent + 1 - all.size;
  }

  [[nodiscard]] std::uint8_t* blank() const { return make_values<std::uint8_t>(all.extent); }

  Sequence random;
  Shape item;
  int count;
  Shape all;
  std::uint8_t* source = blank();
};

constexpr int trials = 32;

void pack_and_unpack() {
  for (int seed = 0; seed < trials; ++seed) {
    const Trial trial{seed};
    RANK_CHECK(result_of(MPI_Type_size, trial.item.type) == trial.item.size);
    std::uint8_t* const packed = trial.blank();
    std::uint8_t* const copy = trial.blank();
    int position = 0;
    MPI_Pack(trial.source, trial.count, trial.item.type, packed, trial.all.size, &position, world);
    RANK_CHECK(position == trial.all.size && trial.is_packed(packed));
    position = 0;
    MPI_Unpack(packed, trial.all.size, &position, copy, trial.count, trial.item.type, world);
    RANK_CHECK(trial.is_laid_out(copy));
  }
}

void send_and_receive() {
  for (int seed = 0; seed < trials; ++seed) {
    const Trial trial{seed};
    const auto pass = [&](const void* from, bool typed_from, bool typed_to) {
      std::uint8_t* const to = trial.blank();
      MPI_Sendrecv(from, typed_from ? trial.count : trial.all.size,
                   typed_from ? trial.item.type : MPI_PACKED, next_rank(), 0, to,
                   typed_to ? trial.count : trial.all.size, typed_to ? trial.item.type : MPI_PACKED,
                   previous_rank(), 0, world, MPI_STATUS_IGNORE);
      return to;
    };
    const std::uint8_t* const packed = pass(trial.source, true, false);
    RANK_CHECK(trial.is_packed(packed));
    RANK_CHECK(trial.is_laid_out(pass(packed, false, true)));
    RANK_CHECK(trial.is_laid_out(pass(trial.source, true, true)));
  }
}

void through_windows() {
  for (int seed = 0; seed < trials; seed += 3) {
    const Trial trial{seed};
    std::uint8_t* const exposed = trial.blank();
    std::uint8_t* const packed = trial.blank();
    MPI_Win window = result_of(MPI_Win_create, exposed, trial.all.extent, 1, MPI_INFO_NULL, world);
    MPI_Win_fence(0, window);
    MPI_Put(trial.source, trial.count, trial.item.type, next_rank(), 0, trial.count,
            trial.item.type, window);
    MPI_Win_fence(0, window);
    MPI_Get(packed, trial.all.size, MPI_PACKED, next_rank(), 0, trial.count, trial.item.type,
            window);
    MPI_Win_fence(0, window);
    RANK_CHECK(trial.is_laid_out(exposed) && trial.is_packed(packed));
    MPI_Win_free(&window);
  }
}

/// The suite checks that this takes little of the firmware's memory.
void long_strided_message() {
  constexpr int runs = 4096;
  static std::array<std::uint8_t, runs * 1024> memory;
  const MPI_Datatype type = committed(result_of(MPI_Type_vector, runs, 512, 1024, MPI_BYTE));
  if (own_rank() == 0) {
    memory[(runs - 1) * 1024] = 7;
    MPI_Send(memory.data(), 1, type, 1, 0, world);
  } else {
    MPI_Recv(memory.data(), 1, type, 0, 0, world, MPI_STATUS_IGNORE);
    RANK_CHECK(memory[(runs - 1) * 1024] == 7);
  }
}

void bounds_and_contents() {
  const std::array lengths{1, 1, 1};
  const std::array<MPI_Aint, 3> places{0, 8, -16};
  const std::array types{MPI_DOUBLE, MPI_CHAR, MPI_LB};
  const MPI_Datatype padded =
      result_of(MPI_Type_create_struct, 2, lengths.data(), places.data(), types.data());
  RANK_CHECK(result_of<MPI_Aint>(MPI_Type_extent, padded) == 8 + alignof(double));
  const MPI_Datatype marked =
      result_of(MPI_Type_struct, 3, lengths.data(), places.data(), types.data());
  RANK_CHECK(result_of<MPI_Aint>(MPI_Type_lb, marked) == -16);
  const MPI_Datatype only_lower =
      result_of(MPI_Type_struct, 1, lengths.data(), &places[1], &types[2]);
  RANK_CHECK(result_of<MPI_Aint>(MPI_Type_extent, only_lower) == -8);

  std::array<int, 3> integers{};
  MPI_Datatype inner = MPI_DATATYPE_NULL;
  MPI_Type_get_contents(result_of(MPI_Type_vector, 3, 2, -4, padded), 3, 0, 1, integers.data(),
                        nullptr, &inner);
  RANK_CHECK(integers == (std::array{3, 2, -4}) && result_of(MPI_Type_size, inner) == 9);

  MPI_Status status{};
  MPI_Status_set_elements(&status, MPI_BYTE, 17);
  RANK_CHECK(result_of(MPI_Get_count, &status, padded) == MPI_UNDEFINED &&
             result_of(MPI_Get_elements, &status, padded) == 3);
}

void external_form() {
  const long number = -2;
  const long double wide = -1.5L;
  std::array<std::uint8_t, 20> packed{};
  MPI_Aint position = 0;
  MPI_Pack_external("external32", &number, 1, MPI_LONG, packed.data(), 20, &position);
  MPI_Pack_external("external32", &wide, 1, MPI_LONG_DOUBLE, packed.data(), 20, &position);
  RANK_CHECK(packed == (std::array<std::uint8_t, 20>{0xff, 0xff, 0xff, 0xfe, 0xbf, 0xff, 0x80}));
  long number_again = 0;
  long double wide_again = 0;
  position = 0;
  MPI_Unpack_external("external32", packed.data(), 20, &position, &number_again, 1, MPI_LONG);
  MPI_Unpack_external("external32", packed.data(), 20, &position, &wide_again, 1, MPI_LONG_DOUBLE);
  RANK_CHECK(number_again == number && wide_again == wide);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"pack", pack_and_unpack},
                    {"send", send_and_receive},
                    {"windows", through_windows},
                    {"long_strided", long_strided_message},
                    {"bounds", bounds_and_contents},
                    {"external", external_form}});
}
