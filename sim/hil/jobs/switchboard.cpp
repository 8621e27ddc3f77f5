#include "hil/jobs/switchboard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hil/frame_text.hpp"

namespace toroid::sim::hil {
namespace {

using State = link::Channel::State;

// A quiet device is prompted soon, and less often while it does not answer, so that a slow line is
// not filled with prompts. A talkative one is prompted too, in case a rejection was lost.
constexpr Milliseconds soonest_prompt{20};
constexpr Milliseconds latest_prompt{160};

/// So that a host that has been held up does not blame the device.
constexpr unsigned prompts_before_giving_up = 3;

/// A rank that writes faster than its node can take is held back here.
constexpr std::size_t longest_inbox = 256;

}  // namespace

Switchboard::Switchboard(const Bench& bench, Lines& lines, std::uint8_t session)
    : bench_{bench},
      lines_{lines},
      links_(bench.remotes.size(), Link{link::Channel::host(session)}) {}

void Switchboard::pump(bool wait) {
  flush();
  for (const Arrival& arrival : lines_.listen(wait)) {
    take_in(arrival);
  }
  for (std::size_t line = 0; line < links_.size(); ++line) {
    collect(line, longest_inbox);
    watch(line);
  }
  if (lines_.now() > bench_.timeouts.whole_case) {
    throw CaseTimeout(fmt::format("the case did not end within {} of real time (timeouts.case)",
                                  seconds_text(bench_.timeouts.whole_case)));
  }
}

void Switchboard::pump_for(std::size_t line) {
  const bool held_back = links_[line].channel.has_message();
  pump(!held_back);
  collect(line, SIZE_MAX);
}

void Switchboard::collect(std::size_t line, std::size_t most) {
  Link& link = links_[line];
  for (; link.channel.has_message() && link.inbox.size() < most; link.channel.pop()) {
    link.inbox.push_back(link.channel.front());
  }
}

void Switchboard::flush() {
  for (std::size_t line = 0; line < links_.size(); ++line) {
    std::string bytes;
    for (Link& link = links_[line]; link.open;) {
      const link::Bytes frame = link.channel.next_frame();
      if (frame.empty()) {
        break;
      }
      bytes.append(reinterpret_cast<const char*>(frame.data()), frame.size());
    }
    if (!bytes.empty()) {
      lines_.transmit(line, bytes);
    }
  }
}

void Switchboard::take_in(const Arrival& arrival) {
  if (arrival.what == Arrival::What::closed) {
    fail(arrival.line, arrival.text);
  }
  Link& link = links_[arrival.line];
  link.open = true;
  link.bytes_heard += arrival.text.size();
  link.channel.receive(link::bytes_of(arrival.text));

  if (const std::uint64_t frames = link.channel.counts().frames; frames != link.frames_heard) {
    link.frames_heard = frames;
    link.last_heard = lines_.now();
    link.unanswered = 0;
  }
}

void Switchboard::watch(std::size_t line) {
  Link& link = links_[line];
  const Milliseconds now = lines_.now();
  switch (link.channel.state()) {
    case State::unbound:
      require_start(line);
      break;
    case State::other_version:
      fail(line, fmt::format("it speaks version {} of the link protocol, and this is version {}",
                             link.channel.peer_version(), hal::cut::version.value));
    case State::peer_reset:
      fail(line, "it has been reset, and has lost the session");
    case State::bound:
      if (link.unanswered >= prompts_before_giving_up &&
          now - link.first_unanswered > bench_.timeouts.silence) {
        fail(line, fmt::format("it has been silent for {} (timeouts.silence)",
                               seconds_text(bench_.timeouts.silence)));
      }
  }
  const Milliseconds patience = soonest_prompt * (1U << std::min(link.unanswered, 3U));
  if (now - std::max(link.last_heard, link.last_prompt) >= patience ||
      now - link.last_prompt >= latest_prompt) {
    link.channel.prompt();
    link.last_prompt = now;
    link.first_unanswered = link.unanswered++ == 0 ? now : link.first_unanswered;
  }
}

void Switchboard::require_start(std::size_t line) const {
  const Link& link = links_[line];
  if (lines_.now() <= bench_.timeouts.start) {
    return;
  }
  const std::string heard =
      link.bytes_heard == 0
          ? "nothing has come from it"
          : fmt::format("{} bytes came but no welcome, so check the baud rate and what is loaded",
                        link.bytes_heard);
  fail(line,
       fmt::format("it did not {} within {} (timeouts.start): {}", link.open ? "answer" : "attach",
                   seconds_text(bench_.timeouts.start), heard));
}

void Switchboard::send(std::size_t line, const link::Message& message) {
  link::Channel& channel = links_[line].channel;
  while (channel.state() != State::bound || !channel.has_room()) {
    pump_for(line);
  }
  channel.send(message);
}

link::PackedMessage Switchboard::take(std::size_t line) {
  const link::PackedMessage first = links_[line].inbox.front();
  links_[line].inbox.pop_front();
  return first;
}

link::PackedMessage Switchboard::await(std::size_t line, std::uint32_t type) {
  std::deque<link::PackedMessage>& inbox = links_[line].inbox;
  for (std::size_t index = 0;; ++index) {
    while (index == inbox.size()) {
      pump_for(line);
    }
    if (inbox[index].unpack().type == type) {
      const link::PackedMessage found = inbox[index];
      inbox.erase(inbox.begin() + static_cast<std::ptrdiff_t>(index));
      return found;
    }
  }
}

link::PackedMessage Switchboard::identify(std::size_t line) {
  send(line,
       {.type = hal::message_type::identify, .value = (1U << bench_.plan.ranks_per_node) - 1});
  const link::PackedMessage answer = await(line, hal::message_type::identity);
  const bool is_network = hal::identity::network.unpack(answer.unpack().value) != 0;
  if (is_network == bench_.remotes[line].rank.has_value()) {
    fail(line, is_network ? "a network board answers there" : "a CPU board answers there");
  }
  return answer;
}

void Switchboard::fail(std::size_t line, std::string_view cause) const {
  throw CaseFailure(fmt::format("{}: {}", bench_.remotes[line].name(), cause));
}

void Switchboard::refuse(std::size_t line, const link::Message& message) const {
  fail(line, fmt::format("it broke the link protocol, with a {} message (node {}, core {}, address "
                         "{:#x}, value {:#x}, {} bytes)",
                         message_name(message.type), message.node, message.core, message.address,
                         message.value, message.data.size()));
}

link::Channel::Counts Switchboard::counts() const {
  link::Channel::Counts sum;
  for (const Link& link : links_) {
    sum += link.channel.counts();
  }
  return sum;
}

}  // namespace toroid::sim::hil
