// One collective in flight. It is at most one step of the communicator's team, then a direct
// exchange with chosen peers, then copies from staging back to the program's buffers.
//
// All of it is planned during the call, and the team's step starts there too. That keeps the
// team's collectives in the same order on every member, however many are in flight.
#pragma once

#include "mpi/messages/request.hpp"
#include "mpi/messages/shipment.hpp"

namespace toroid::mpi {

class Work : public Task {
 public:
  explicit Work(Communicator& comm) : comm_{&comm} {}

  /// It lasts as long as the work.
  template <typename Item = std::byte>
  [[nodiscard]] Item* scratch(std::size_t count) {
    return reinterpret_cast<Item*>(scratch_.add(new Scratch{count * sizeof(Item)}).bytes.data());
  }

  /// The data as one run of bytes: where they are if possible, otherwise a copy.
  [[nodiscard]] std::byte* input(const Data& data);

  /// The same, but the copy is made the other way, at the end.
  [[nodiscard]] std::byte* output(const Data& data);
  void copy_back(const Data& from, const Data& to);

  /// Whether data of this length are better packed in pieces as they go, if they are strided.
  [[nodiscard]] static bool is_long(std::size_t bytes);

  /// The data where they are, for the team to move.
  [[nodiscard]] msg::Cargo cargo(const Data& data);

  /// Messages between the same two members match in the order in which these were called.
  void send(std::uint32_t peer, const Data& data);
  void receive(std::uint32_t peer, const Data& data);

  /// Across an intercommunicator: all of a group have the same `own`, and each gets the other's.
  void spread(const Data& own, const Data& other);

  /// The caller starts it at once. Everything else must have been planned.
  [[nodiscard]] msg::Collective& team_step();

  /// Goes on to the exchange, unless it has to wait for the team's step.
  void go();

  void report(Call& call, MPI_Status* status) override;
  void cancel(Call& call) override;
  [[nodiscard]] hal::Waiting waiting(const char* call) const override;

 protected:
  /// Called just before the request finishes.
  virtual void arrived() {}

 private:
  struct Scratch : Pooled {
    explicit Scratch(std::size_t size) : bytes{size} {}
    Scratch* next = nullptr;
    Array<std::byte> bytes;
  };

  struct Leg : Pooled {
    Leg(std::uint32_t member, const Data& data, bool receives) : peer{member}, shipment{data} {
      transfer.is_receive = receives;
    }
    Leg* next = nullptr;
    std::uint32_t peer;
    Shipment shipment;
    msg::Transfer transfer;
  };

  struct Strided : Pooled {
    explicit Strided(const Data& data) : shipment{data} {}
    Strided* next = nullptr;
    Shipment shipment;
  };

  struct Copy : Pooled {
    Copy* next;
    Data from;
    HeldData to;
  };

  void exchange();
  void leg_finished();

  Ref<Communicator> comm_;
  std::int32_t tag_ = as_int(comm_->exchanges++ % Communicator::exchange_tags);
  std::size_t unfinished_ = 1;
  List<Scratch> scratch_;
  List<Leg> legs_;
  List<Strided> strided_;
  List<Copy> copies_;
  std::optional<msg::Collective> team_step_;
};

}  // namespace toroid::mpi
