// Rounds of random MPI messages, with collectives and one-sided transfers among them. Every rank
// draws the whole round, and so knows what each of its receives must get.
//
//   stress_messages SEED ROUNDS
#include <algorithm>
#include <optional>
#include <utility>

#include "support/mpi_on_rank.hpp"

using namespace toroid::test;

namespace {

constexpr int longest = 12'000;
constexpr int longest_block = 8;
constexpr int messages_for_each_rank = 6;
constexpr int shared_tags = 3;

/// As often short as eager, and now and then long.
int random_length(Sequence& random) {
  return pick(random, std::array{17, 300, 300, 1500, 3000, longest}[random.below(6)]);
}

/// Bytes at any alignment, between guards that must stay blank.
class Buffer {
 public:
  Buffer(int length, int offset) : length_{length}, offset_{static_cast<std::size_t>(offset) + 1} {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { toroid::hal::release(whole_.data(), whole_.size()); }

  [[nodiscard]] std::uint8_t* data() const { return &whole_[offset_]; }
  [[nodiscard]] int length() const { return length_; }
  void write(int seed) const { fill(bytes(), seed); }

  [[nodiscard]] bool has(int seed) const {
    return is_blank(whole_.first(offset_)) && holds(bytes(), seed) &&
           is_blank(whole_.subspan(offset_ + bytes().size()));
  }

 private:
  [[nodiscard]] std::span<std::uint8_t> bytes() const {
    return {data(), static_cast<std::size_t>(length_)};
  }

  int length_;
  std::size_t offset_;
  std::span<std::uint8_t> whole_ = make_bytes(offset_ + static_cast<std::size_t>(length_) + 16);
};

struct Message {
  /// A message with a tag of its own may be taken from any source.
  void draw(Sequence& random, int index, int busy_rank) {
    from = pick(random, all_ranks());
    to = pick(random, 3) == 0 ? busy_rank : pick(random, all_ranks());
    tag = pick(random, 4) == 0 ? shared_tags + index : pick(random, shared_tags);
    length = random_length(random);
    seed = pick(random, 1 << 20);
    is_synchronous = pick(random, 8) == 0;
  }

  void send(MPI_Request& request) {
    sent.emplace(length, seed % 16).write(seed);
    (is_synchronous ? MPI_Issend : MPI_Isend)(sent->data(), length, MPI_BYTE, to, tag, world,
                                              &request);
  }

  void receive(MPI_Request& request, bool any_tag) {
    MPI_Irecv(received.emplace(length, seed / 16 % 16).data(), length, MPI_BYTE,
              tag >= shared_tags && !any_tag ? MPI_ANY_SOURCE : from, any_tag ? MPI_ANY_TAG : tag,
              world, &request);
  }

  void check(const MPI_Status& status) const {
    RANK_CHECK(status.MPI_SOURCE == from && status.MPI_TAG == tag);
    RANK_CHECK(result_of(MPI_Get_count, &status, MPI_BYTE) == length);
    RANK_CHECK(received && received->has(seed));
  }

  int from, to, tag, length, seed;
  bool is_synchronous;
  std::optional<Buffer> sent, received;
};

class Rounds {
 public:
  explicit Rounds(int seed) : shared_{seed}, own_{seed + 1 + own_rank()} {
    MPI_Win_create(exposed_.data(), longest, 1, MPI_INFO_NULL, world, &window_);
  }
  Rounds(const Rounds&) = delete;
  Rounds& operator=(const Rounds&) = delete;
  ~Rounds() { MPI_Win_free(&window_); }

  void play() {
    const int busy_rank = pick(shared_, all_ranks());
    for (int index = 0; index < count_; ++index) {
      messages_[index].draw(shared_, index, busy_rank);
    }
    std::fill_n(requests_, 2 * count_, MPI_REQUEST_NULL);

    // Receives that are posted last find their messages waiting.
    const bool receives_first = pick(own_, 2) == 0;
    receives_first ? post_receives() : post_sends();
    broadcast();
    sum();
    exchange_blocks();
    receives_first ? post_sends() : post_receives();
    MPI_Waitall(2 * count_, requests_, statuses_);

    for (int index = 0; index < count_; ++index) {
      if (messages_[index].to == own_rank()) {
        messages_[index].check(statuses_[index]);
      }
      messages_[index].sent.reset();
      messages_[index].received.reset();
    }
    put_and_get();
  }

 private:
  void post_sends() {
    for (int index = 0; index < count_; ++index) {
      if (messages_[index].from == own_rank()) {
        messages_[index].send(requests_[count_ + index]);
      }
    }
  }

  /// Either in the order sent, with any tag, or tag by tag, which passes over earlier messages.
  void post_receives() {
    const bool any_tag = pick(own_, 2) == 0;
    for (int tag = shared_tags; tag >= 0; --tag) {
      for (int index = 0; index < count_; ++index) {
        Message& message = messages_[index];
        if (message.to == own_rank() && (any_tag ? 0 : std::min(message.tag, shared_tags)) == tag) {
          message.receive(requests_[index], any_tag);
        }
      }
    }
  }

  void broadcast() {
    const int root = pick(shared_, all_ranks());
    const Buffer buffer{1 + random_length(shared_), pick(own_, 16)};
    if (own_rank() == root) {
      buffer.write(root);
    }
    MPI_Bcast(buffer.data(), buffer.length(), MPI_BYTE, root, world);
    RANK_CHECK(buffer.has(root));
  }

  void sum() {
    const int root = pick(shared_, all_ranks());
    const int count = 1 + random_length(shared_) / 16;
    for (int index = 0; index < count; ++index) {
      given_[index] = index + own_rank();
    }
    const auto check = [&] {
      for (int index = 0; index < count; ++index) {
        RANK_CHECK(std::exchange(taken_[index], 0) ==
                   all_ranks() * index + all_ranks() * (all_ranks() - 1) / 2);
      }
    };
    MPI_Allreduce(given_, taken_, count, MPI_INT, MPI_SUM, world);
    check();
    MPI_Reduce(given_, taken_, count, MPI_INT, MPI_SUM, root, world);
    if (own_rank() == root) {
      check();
    }
  }

  /// An allgather of each rank's first block, and then an all-to-all.
  void exchange_blocks() {
    const int count = 1 + pick(shared_, longest_block);
    const auto value = [](int from, int index) { return from << 16 | index; };
    for (int index = 0; index < all_ranks() * count; ++index) {
      given_[index] = value(own_rank(), index);
    }
    const auto check = [&](int block) {
      for (int index = 0; index < all_ranks() * count; ++index) {
        RANK_CHECK(std::exchange(taken_[index], -1) ==
                   value(index / count, block * count + index % count));
      }
    };
    MPI_Allgather(given_, count, MPI_INT, taken_, count, MPI_INT, world);
    check(0);
    MPI_Alltoall(given_, count, MPI_INT, taken_, count, MPI_INT, world);
    check(own_rank());
  }

  /// Each rank writes to the window of one rank, and then reads that of another.
  void put_and_get() {
    const int length = random_length(shared_);
    const int shift = pick(shared_, all_ranks());
    const int target = (own_rank() + shift) % all_ranks();
    const int other = pick(own_, all_ranks());
    const Buffer written{length, pick(own_, 16)};
    const Buffer read{length, pick(own_, 16)};
    written.write(length + target);
    MPI_Win_fence(0, window_);
    MPI_Put(written.data(), length, MPI_BYTE, target, 0, length, MPI_BYTE, window_);
    MPI_Win_fence(0, window_);
    MPI_Get(read.data(), length, MPI_BYTE, other, 0, length, MPI_BYTE, window_);
    MPI_Win_fence(0, window_);
    RANK_CHECK(read.has(length + other));
  }

  Sequence shared_, own_;
  int count_ = messages_for_each_rank * all_ranks();
  Message* messages_ = make_values<Message>(count_);
  MPI_Request* requests_ = make_values<MPI_Request>(2 * count_);
  MPI_Status* statuses_ = make_values<MPI_Status>(2 * count_);
  int* given_ = make_values(longest + all_ranks() * longest_block);
  int* taken_ = make_values(longest + all_ranks() * longest_block);
  std::span<std::uint8_t> exposed_ = make_bytes(longest);
  MPI_Win window_{};
};

void play(int seed, int count) {
  Rounds rounds{seed};
  for (int round = 0; round < count; ++round) {
    rounds.play();
  }
}

}  // namespace

int main(int argc, char** argv) {
  RANK_CHECK(argc == 3);
  MPI_Init(&argc, &argv);
  play(number_in(argv[1]), number_in(argv[2]));
  return MPI_Finalize();
}
