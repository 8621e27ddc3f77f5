// DCMF's two-sided calls, its enquiries and its interrupts.
#include <dcmf_multisend.h>

#include <array>

#include "support/dcmf_on_rank.hpp"

using namespace toroid;
using namespace toroid::test;

namespace {

/// Messages carry their seed in w0, their length in w1 and their turn in w2.
struct Checker {
  bool in_order = false;
  std::size_t capacity = SIZE_MAX;
  unsigned next = 0;

  void arrived(const DCQuad& info, std::size_t peer, std::span<const std::uint8_t> data) {
    RANK_CHECK(peer == rank_after(-1));
    RANK_CHECK(data.size() == (info.w1 < capacity ? info.w1 : capacity));
    RANK_CHECK(holds(data, static_cast<int>(info.w0)));
    RANK_CHECK(!in_order || info.w2 == next++);
  }
};

void send(DCMF_Protocol_t* protocol, unsigned bytes, unsigned quads, unsigned turn, unsigned& sent,
          DCMF_Consistency consistency = DCMF_MATCH_CONSISTENCY) {
  std::array<DCQuad, 7> info{};
  for (unsigned quad = 0; quad < info.size(); ++quad) {
    info[quad] = {bytes + turn, bytes, turn, 100 + quad};
  }
  DCMF_Send(protocol, new_request(), counting(sent), consistency, rank_after(1), bytes,
            chars(filled(bytes, static_cast<int>(bytes + turn))), info.data(), quads);
}

/// With no msginfo, a message is read where it lies. Its length stands for its seed.
void without_info() {
  static constexpr std::array lengths{0U, 1U, 8U, 224U, 225U, 240U, 241U, 2048U};
  struct {
    unsigned next = 0;
    int pass = 0;
    void arrived(const DCQuad& /*info*/, std::size_t /*peer*/, std::span<const std::uint8_t> data) {
      RANK_CHECK(data.size() == lengths[next++ % lengths.size()]);
      RANK_CHECK(holds(data, static_cast<int>(data.size()) + pass));
    }
  } checker;
  Inbox inbox{checker};

  // More than an injection FIFO holds, so that some wait and others must not overtake them.
  const auto requests = make_array<DCMF_Request_t>(5 * lengths.size());
  std::array<std::span<std::uint8_t>, lengths.size()> buffers;
  for (unsigned index = 0; index < lengths.size(); ++index) {
    buffers[index] = filled(lengths[index], static_cast<int>(lengths[index]));
  }
  unsigned sent = 0;
  unsigned posted = 0;
  for (DCMF_Request_t& request : requests) {
    const auto buffer = buffers[posted++ % lengths.size()];
    DCMF_Send(inbox.protocol, &request, counting(sent), DCMF_MATCH_CONSISTENCY, rank_after(1),
              buffer.size(), chars(buffer), nullptr, 0);
  }
  advance_until(sent, posted);
  for (const auto buffer : buffers) {
    fill(buffer, static_cast<int>(buffer.size()) + 1);
  }
  advance_until(inbox.finished, posted);

  checker.pass = 1;
  barrier();
  for (DCMF_Request_t& request : requests) {
    DCMF_Restart(&request);
  }
  advance_until(sent, 2 * posted);
  advance_until(inbox.finished, 2 * posted);
}

/// Programs wait for a count to be exactly 0, and would hang if it could fall past that unseen.
void one_message_at_a_time() {
  Checker checker;
  Inbox inbox{checker};
  unsigned sent = 0;
  for (const unsigned bytes : {8U, 8U, 300U, 300U, 8U}) {
    send(inbox.protocol, bytes, 1, 0, sent);
  }
  compute_for_ticks(500);
  for (unsigned goal = 1; goal <= 5; ++goal) {
    advance_until(inbox.finished, goal);
  }
  advance_until(sent, 5);
}

void every_protocol_and_length() {
  for (const auto kind :
       {DCMF_DEFAULT_SEND_PROTOCOL, DCMF_EAGER_SEND_PROTOCOL, DCMF_RZV_SEND_PROTOCOL}) {
    Checker checker;
    Inbox inbox{checker, kind};
    unsigned posted = 0;
    unsigned sent = 0;
    for (const unsigned bytes :
         {0U, 1U, 127U, 128U, 129U, 223U, 224U, 225U, 240U, 241U, 480U, 8192U, 8193U, 40000U}) {
      for (const unsigned quads : {1U, 2U, 7U}) {
        send(inbox.protocol, bytes, quads, posted++, sent);
      }
    }
    advance_until(sent, posted);
    advance_until(inbox.finished, posted);
    RANK_CHECK(kind != DCMF_RZV_SEND_PROTOCOL || inbox.long_ones == posted - 3);
    barrier();
  }
}

void cut_short() {
  Checker checker{.capacity = 300};
  Inbox inbox{checker};
  inbox.capacity = checker.capacity;
  unsigned sent = 0;
  send(inbox.protocol, 2000, 1, 0, sent);
  send(inbox.protocol, 20000, 1, 1, sent);
  advance_until(sent, 2);
  advance_until(inbox.finished, 2);
}

void sequential_across_protocols() {
  Checker checker{.in_order = true};
  const std::array inboxes{Inbox{checker}, Inbox{checker, DCMF_RZV_SEND_PROTOCOL}};
  constexpr std::array lengths{30000U, 8U, 3000U, 0U};
  constexpr unsigned messages = 40;
  Sequence sequence{own_rank()};
  unsigned sent = 0;
  for (unsigned turn = 0; turn < messages; ++turn) {
    send(inboxes[sequence.below(2)].protocol, lengths[sequence.below(4)], 1, turn, sent,
         DCMF_SEQUENTIAL_CONSISTENCY);
  }
  advance_until(sent, messages);
  advance_until(checker.next, messages);
  barrier();
}

void sent_before_registered() {
  Checker checker;
  unsigned sent = 0;
  if (own_rank() == 1) {
    for (const std::uint64_t end = hal::cycles() + 100000; hal::cycles() < end;) {
      DCMF_Messager_advance();
    }
  }
  Inbox inbox{checker};
  RANK_CHECK(inbox.begun == 0);
  for (const unsigned bytes : {5U, 5000U, 50000U, 0U}) {
    send(inbox.protocol, bytes, 1, 0, sent);
  }
  advance_until(sent, 4);
  advance_until(inbox.finished, 4);
}

void ten_thousand_sends() {
  Checker checker{.in_order = true};
  Inbox inbox{checker};
  unsigned sent = 0;
  for (unsigned turn = 0; turn < 10000; ++turn) {
    send(inbox.protocol, turn % 100 == 0 ? 500 : 4, 1, turn, sent);
  }
  RANK_CHECK(sent == 0);
  advance_until(sent, 10000);
  advance_until(inbox.finished, 10000);
}

void restart() {
  struct {
    int seed = 0;
    void arrived(const DCQuad& info, std::size_t /*peer*/, std::span<const std::uint8_t> data) {
      RANK_CHECK(info.w0 == 7 && holds(data, seed++));
    }
  } checker;
  Inbox inbox{checker};
  unsigned sent = 0;
  for (const std::size_t bytes : {10U, 1000U, 100000U}) {
    const auto data = filled(bytes, static_cast<int>(sent));
    DCMF_Request_t* const request = new_request();
    DCQuad info{7, 0, 0, 0};
    DCMF_Send(inbox.protocol, request, counting(sent), DCMF_SEQUENTIAL_CONSISTENCY, rank_after(1),
              bytes, chars(data), &info, 1);
    info.w0 = 8;
    advance_until(sent, sent + 1);
    fill(data, static_cast<int>(sent));
    DCMF_Restart(request);
    advance_until(sent, sent + 1);
  }
  advance_until(inbox.finished, 6);
}

/// Each Control is answered from inside the callback, until its count runs out.
void control() {
  struct Relay {
    DCMF_Protocol_t* protocol = new_protocol();
    unsigned seen = 0;
  } relay;
  DCMF_Control_Configuration_t configuration{
      DCMF_DEFAULT_CONTROL_PROTOCOL, DCMF_DEFAULT_NETWORK,
      [](void* context, const DCMF_Control_t* info, std::size_t peer) {
        auto& self = *static_cast<Relay*>(context);
        RANK_CHECK(peer == rank_after(-1) && (*info)[0].w3 == self.seen++);
        DCMF_Control_t next{{0, 0, 0, (*info)[0].w3 + 100}};
        if (next[0].w3 < 300) {
          DCMF_Control(self.protocol, DCMF_MATCH_CONSISTENCY, rank_after(1), &next);
        }
      },
      &relay};
  DCMF_Control_register(relay.protocol, &configuration);
  for (unsigned turn = 0; turn < 100; ++turn) {
    DCMF_Control_t info{{0, 0, 0, turn}};
    DCMF_Control(relay.protocol, DCMF_MATCH_CONSISTENCY, rank_after(1), &info);
  }
  advance_until(relay.seen, 300);
}

void mpi_runs_callbacks() {
  Checker checker;
  Inbox inbox{checker};
  unsigned sent = 0;
  send(inbox.protocol, 16, 1, 0, sent);
  MPI_Sendrecv(nullptr, 0, MPI_INT, static_cast<int>(rank_after(1)), 0, nullptr, 0, MPI_INT,
               static_cast<int>(rank_after(-1)), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  RANK_CHECK(inbox.finished == 1);
  advance_until(sent, 1);
}

void interrupts() {
  Checker checker;
  Inbox inbox{checker};
  DCMF_Configure_t configuration{DCMF_THREAD_MULTIPLE, DCMF_INTERRUPTS_ON};
  DCMF_Messager_configure(&configuration, &configuration);
  RANK_CHECK(configuration.interrupts == DCMF_INTERRUPTS_ON);

  unsigned sent = 0;
  DCMF_CriticalSection_enter(0);
  DCMF_CriticalSection_enter(0);
  for (const unsigned bytes : {8U, 800U, 80000U}) {
    send(inbox.protocol, bytes, 1, 0, sent);
  }
  DCMF_CriticalSection_exit(0);
  compute_for_ticks(2000);
  RANK_CHECK(inbox.begun == 0 && sent == 0);
  DCMF_CriticalSection_exit(0);
  while (__atomic_load_n(&inbox.finished, __ATOMIC_ACQUIRE) +
             __atomic_load_n(&sent, __ATOMIC_ACQUIRE) <
         6) {
  }
  barrier();

  configuration.interrupts = DCMF_INTERRUPTS_OFF;
  DCMF_Messager_configure(&configuration, nullptr);
  barrier();
  send(inbox.protocol, 8, 1, 0, sent);
  compute_for_ticks(2000);
  RANK_CHECK(sent == 3);
  advance_until(sent, 4);
  advance_until(inbox.finished, 4);
}

void topology() {
  DCMF_Hardware_t hardware;
  DCMF_NetworkCoord_t place;
  DCMF_Hardware(&hardware);
  RANK_CHECK(DCMF_Messager_rank2network(DCMF_Messager_rank(), DCMF_DEFAULT_NETWORK, &place) ==
             DCMF_SUCCESS);
  RANK_CHECK(hardware.xCoord == place.torus.x && hardware.yCoord == place.torus.y &&
             hardware.zCoord == place.torus.z && hardware.tCoord == place.torus.t);
  RANK_CHECK(hardware.xSize == hal::personality().size[0] &&
             hardware.Size[1] == hal::personality().size[2] && hardware.clockMHz == 850);
  std::size_t rank = 0;
  RANK_CHECK(DCMF_Messager_network2rank(&place, &rank, nullptr) == DCMF_SUCCESS &&
             rank == DCMF_Messager_rank());
  place.torus.y = hardware.ySize;
  RANK_CHECK(DCMF_Messager_network2rank(&place, &rank, nullptr) != DCMF_SUCCESS);
  RANK_CHECK(DCMF_Messager_rank2network(DCMF_Messager_size(), DCMF_TORUS_NETWORK, &place) !=
             DCMF_SUCCESS);
  const double before = DCMF_Timer();
  compute_until(DCMF_Timebase() + 850000);
  RANK_CHECK(DCMF_Timer() - before > 1e-3 && DCMF_Timer() - before < 1.01e-3);
  RANK_CHECK(DCMF_Messager_initialize() == 1);
  RANK_CHECK(DCMF_Messager_initialize() == 0);
}

/// Each rank multicasts round its X ring by deposit if `by_line`, or else to every other rank.
void multicast(bool by_line, unsigned bytes) {
  struct Listener {
    std::span<std::uint8_t> buffer;
    unsigned arrived;
  } listener{make_bytes(bytes * static_cast<std::size_t>(all_ranks())), 0};
  DCMF_Multicast_Configuration_t configuration{};
  configuration.clientdata = &listener;
  configuration.cb_recv = [](const DCQuad* info, unsigned quads, unsigned peer, unsigned length,
                             unsigned connection, void* context, unsigned* capacity, char** buffer,
                             unsigned* /*width*/, DCMF_Callback_t* done) {
    auto& self = *static_cast<Listener*>(context);
    RANK_CHECK(quads == 1 && info->w1 == peer && connection == peer);
    *capacity = length;
    *buffer = chars(self.buffer.subspan(peer * length));
    *done = counting(self.arrived);
    return new_request();
  };
  DCMF_Multicast_t arguments{};
  arguments.registration = new_protocol();
  RANK_CHECK(DCMF_Multicast_register(arguments.registration, &configuration) == DCMF_SUCCESS);

  const auto self = static_cast<unsigned>(own_rank());
  const unsigned reach = by_line ? hal::personality().size[0] : static_cast<unsigned>(all_ranks());
  const auto ranks = make_array<unsigned>(reach);
  for (unsigned step = 1; step < reach; ++step) {
    ranks[step - 1] = self / reach * reach + (self + step) % reach;
  }
  DCMF_Opcode_t line = DCMF_LINE_BCAST_XM;
  const DCQuad info{0, self, 0, 0};
  unsigned sent = 0;
  arguments.request = new_request();
  arguments.cb_done = counting(sent);
  arguments.connection_id = self;
  arguments.bytes = bytes;
  arguments.src = chars(filled(bytes, own_rank()));
  arguments.ranks = ranks.data();
  arguments.nranks = by_line ? 1 : reach - 1;
  arguments.opcodes = by_line ? &line : make_array<DCMF_Opcode_t>(reach).data();
  arguments.msginfo = &info;
  arguments.count = 1;
  DCMF_Multicast(&arguments);
  advance_until(sent, 1);
  advance_until(listener.arrived, reach - 1);
  for (const unsigned rank : ranks.first(reach - 1)) {
    RANK_CHECK(holds(listener.buffer.subspan(rank * bytes, bytes), static_cast<int>(rank)));
  }
  barrier();
}

template <bool ByLine>
void multicasts() {
  for (const unsigned bytes : {0U, 24U, 9000U}) {
    multicast(ByLine, bytes);
  }
}

void many_to_many() {
  constexpr unsigned stride = 10000;
  const auto ranks = static_cast<unsigned>(all_ranks());
  const auto self = static_cast<unsigned>(own_rank());
  const auto length = [](unsigned from, unsigned to) {
    return std::array{3U, 700U, 0U, stride}[(from + to) % 4];
  };
  struct Listener {
    std::span<std::uint8_t> buffer;
    std::span<unsigned> lengths, displacements;
    unsigned rounds;
  } listener{make_bytes(ranks * stride), make_array<unsigned>(ranks), make_array<unsigned>(ranks),
             0};
  const auto outgoing = make_bytes(ranks * stride);
  const auto peers = make_array<unsigned>(ranks);
  const auto order = make_array<unsigned>(ranks);
  for (unsigned peer = 0; peer < ranks; ++peer) {
    listener.lengths[peer] = peer == self ? 0 : length(self, peer);
    listener.displacements[peer] = peer * stride;
    peers[peer] = peer;
    order[peer] = (peer + self) % ranks;
  }
  DCMF_Manytomany_Configuration_t configuration{
      DCMF_DEFAULT_M2M_PROTOCOL,
      [](unsigned connection, void* context, char** buffer, unsigned** lengths,
         unsigned** displacements, unsigned** /*counters*/, unsigned* slots, unsigned* own_slot,
         DCMF_Callback_t* done) {
        auto& own = *static_cast<Listener*>(context);
        RANK_CHECK(connection == 1);
        *buffer = chars(own.buffer);
        *lengths = own.lengths.data();
        *displacements = own.displacements.data();
        *slots = static_cast<unsigned>(all_ranks());
        *own_slot = static_cast<unsigned>(own_rank());
        *done = counting(own.rounds);
        return new_request();
      },
      &listener, 2};
  DCMF_Protocol_t* const protocol = new_protocol();
  DCMF_Manytomany_register(protocol, &configuration);

  unsigned sent = 0;
  for (unsigned round = 1; round <= 2; ++round) {
    for (unsigned peer = 0; peer < ranks; ++peer) {
      fill(outgoing.subspan(peer * stride, listener.lengths[peer]),
           static_cast<int>(round + 10 * self + 1000 * peer));
    }
    DCMF_Manytomany(protocol, new_request(), counting(sent), DCMF_MATCH_CONSISTENCY, 1, 0, self,
                    nullptr, chars(outgoing), listener.lengths.data(),
                    listener.displacements.data(), nullptr, peers.data(), order.data(), ranks);
    advance_until(sent, round);
    advance_until(listener.rounds, round);
    for (unsigned peer = 0; peer < ranks; ++peer) {
      RANK_CHECK(holds(listener.buffer.subspan(peer * stride, listener.lengths[peer]),
                       static_cast<int>(round + 10 * peer + 1000 * self)));
    }
    barrier();
  }
}

void send_with(DCMF_Protocol_t* protocol, std::size_t rank, unsigned quads) {
  DCMF_Send(protocol, new_request(), no_callback, DCMF_MATCH_CONSISTENCY, rank, 0, nullptr,
            make_array<DCQuad>(quads).data(), quads);
}

template <std::size_t Rank, unsigned Quads>
void send_wrongly() {
  Checker checker;
  send_with(Inbox{checker}.protocol, Rank, Quads);
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"every_protocol_and_length", every_protocol_and_length},
                    {"without_info", without_info},
                    {"one_message_at_a_time", one_message_at_a_time},
                    {"cut_short", cut_short},
                    {"sequential_across_protocols", sequential_across_protocols},
                    {"sent_before_registered", sent_before_registered},
                    {"ten_thousand_sends", ten_thousand_sends},
                    {"restart", restart},
                    {"control", control},
                    {"mpi_runs_callbacks", mpi_runs_callbacks},
                    {"interrupts", interrupts},
                    {"topology", topology},
                    {"multicast", multicasts<false>},
                    {"line_broadcast", multicasts<true>},
                    {"many_to_many", many_to_many},
                    {"spin", [] { advance_until(0, 1); }},
                    {"bad_rank", send_wrongly<99, 0>},
                    {"bad_count", send_wrongly<0, 8>},
                    {"unregistered", [] { send_with(new_protocol(), 0, 0); }}});
}
