#include "protocols/notice.hpp"

namespace toroid::msg {
namespace {

struct WaitingNotice {
  Send send;
  BlockPool* pool;

  void discard() { pool->discard(*this); }
};

}  // namespace

void send_notice(Engine& engine, Peer& peer, Dispatch dispatch, const void* info,
                 std::uint32_t info_bytes) {
  const Message message{dispatch, info, info_bytes, nullptr, 0};
  if (!try_send_short(peer, message)) {
    auto& notice = engine.pool().make<WaitingNotice>();
    notice.pool = &engine.pool();
    notice.send.prepare(peer, message, short_protocol);
    notice.send.start(engine, completion_of<&WaitingNotice::discard>(notice));
  }
}

}  // namespace toroid::msg
