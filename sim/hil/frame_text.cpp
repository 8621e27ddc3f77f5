#include "hil/frame_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hal/map/registers.hpp"
#include "link/message.hpp"

namespace toroid::sim::hil {
namespace {

std::string name_in(const hal::Enumeration& type, std::uint32_t value) {
  const auto found = std::ranges::find(type.values, value, &hal::Constant::value);
  return found != type.values.end() ? found->name : fmt::format("{} {}", type.name, value);
}

std::string message_text(const link::Message& message) {
  namespace type = hal::message_type;
  std::string text = message_name(message.type);
  if (message.node != 0 || message.core != 0) {
    text += fmt::format(" node={} core={}", message.node, message.core);
  }
  if (message.type == type::read_register || message.type == type::write_register) {
    const std::uint32_t address = hal::low_word(message.address);
    text +=
        fmt::format(" {}[{}].{}", name_in(hal::block::type, hal::address::block.unpack(address)),
                    hal::address::unit.unpack(address), hal::address::number.unpack(address));
  } else if (message.address != 0) {
    text += fmt::format(" address={:#x}", message.address);
  }
  text += fmt::format(" value={:#x}", message.value);
  if (message.type >= type::sleep || message.type == type::start) {
    return text + fmt::format(" {:?}", message.text());
  }
  return message.data.empty() ? text : text + fmt::format(" and {} bytes", message.data.size());
}

std::string frame_text(const link::Frame& frame) {
  const bool greets =
      frame.kind == hal::frame_kind::hello || frame.kind == hal::frame_kind::welcome;
  std::string text = fmt::format("{} {}={} {}={}", name_in(hal::frame_kind::type, frame.kind),
                                 greets ? "version" : "number", frame.sequence,
                                 greets ? "session" : "acknowledged", frame.acknowledged);
  if (link::PackedMessage::fits(frame.payload)) {
    link::PackedMessage packed;
    packed.assign(frame.payload);
    text += " " + message_text(packed.unpack());
  }
  return text;
}

}  // namespace

std::string message_name(std::uint32_t type) { return name_in(hal::message_type::type, type); }

std::vector<std::string> frames_in_words(link::FrameParser& parser, std::string_view bytes) {
  std::vector<std::string> frames;
  for (const std::byte byte : link::bytes_of(bytes)) {
    if (const auto result = parser.take(byte); result != link::FrameParser::Result::nothing) {
      frames.push_back(result == link::FrameParser::Result::frame ? frame_text(parser.frame())
                                                                  : "a damaged frame");
    }
  }
  return frames;
}

}  // namespace toroid::sim::hil
