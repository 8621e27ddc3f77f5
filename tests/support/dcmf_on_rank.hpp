// What the DCMF test programs share.
#pragma once

#include <dcmf.h>

#include "support/on_rank.hpp"

namespace toroid::test {

inline constexpr DCMF_Callback_t no_callback{};

/// A callback that adds one to `count`.
inline DCMF_Callback_t counting(unsigned& count) {
  return {[](void* counter, DCMF_Error_t* error) {
            RANK_CHECK(error == nullptr);
            ++*static_cast<unsigned*>(counter);
          },
          &count};
}

inline void advance_until(const unsigned& count, unsigned goal) {
  while (count < goal) {
    DCMF_Messager_advance();
  }
  RANK_CHECK(count == goal);
}

inline DCMF_Request_t* new_request() { return make_array<DCMF_Request_t>(1).data(); }
inline DCMF_Protocol_t* new_protocol() { return make_array<DCMF_Protocol_t>(1).data(); }
inline char* chars(std::span<std::uint8_t> bytes) { return reinterpret_cast<char*>(bytes.data()); }

inline std::size_t rank_after(int steps) {
  return static_cast<std::size_t>((own_rank() + all_ranks() + steps) % all_ranks());
}

/// A Send protocol that hands each whole message to `Owner::arrived(info, peer, data)`.
template <typename Owner>
class Inbox {
 public:
  explicit Inbox(Owner& owner, DCMF_Send_Protocol kind = DCMF_DEFAULT_SEND_PROTOCOL)
      : owner_{owner} {
    DCMF_Send_Configuration_t configuration{kind, DCMF_DEFAULT_NETWORK, on_short, this, on_long,
                                            this};
    RANK_CHECK(DCMF_Send_register(protocol, &configuration) == DCMF_SUCCESS);
  }

  DCMF_Protocol_t* const protocol = new_protocol();
  unsigned begun = 0;
  unsigned finished = 0;
  unsigned long_ones = 0;
  std::size_t capacity = SIZE_MAX;

 private:
  struct Arrival {
    DCMF_Request_t request;
    Inbox* inbox;
    DCQuad info;
    std::size_t peer;
    std::span<std::uint8_t> data;
  };

  DCQuad begin(const DCQuad* info, unsigned quads) {
    ++begun;
    for (unsigned quad = 1; quad < quads; ++quad) {
      RANK_CHECK(info[quad].w3 == info[0].w3 + quad);
    }
    return quads != 0 ? *info : DCQuad{};
  }

  static void on_short(void* self, const DCQuad* info, unsigned quads, std::size_t peer,
                       const char* data, std::size_t bytes) {
    auto& inbox = *static_cast<Inbox*>(self);
    inbox.owner_.arrived(inbox.begin(info, quads), peer,
                         {reinterpret_cast<const std::uint8_t*>(data), bytes});
    ++inbox.finished;
  }

  static DCMF_Request_t* on_long(void* self, const DCQuad* info, unsigned quads, std::size_t peer,
                                 std::size_t bytes, std::size_t* capacity, char** buffer,
                                 DCMF_Callback_t* done) {
    auto& inbox = *static_cast<Inbox*>(self);
    RANK_CHECK(bytes != 0);
    ++inbox.long_ones;
    Arrival& arrival = make_array<Arrival>(1)[0];
    *capacity = bytes < inbox.capacity ? bytes : inbox.capacity;
    arrival = {{}, &inbox, inbox.begin(info, quads), peer, make_bytes(*capacity + 1)};
    *buffer = chars(arrival.data);
    *done = {on_whole, &arrival};
    return &arrival.request;
  }

  static void on_whole(void* context, DCMF_Error_t* /*error*/) {
    auto& arrival = *static_cast<Arrival*>(context);
    RANK_CHECK(arrival.data.back() == 0);
    arrival.inbox->owner_.arrived(arrival.info, arrival.peer,
                                  arrival.data.first(arrival.data.size() - 1));
    ++arrival.inbox->finished;
    // A callback may free its own request.
    fill({reinterpret_cast<std::uint8_t*>(&arrival.request), sizeof arrival.request}, 1);
  }

  Owner& owner_;
};

/// An owner for an Inbox whose messages need only be counted.
struct Discarder {
  void arrived(const DCQuad& /*info*/, std::size_t /*peer*/,
               std::span<const std::uint8_t> /*data*/) {}
};

}  // namespace toroid::test
