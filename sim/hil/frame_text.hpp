// Frames and messages as a person reads them.
#pragma once

#include <string>
#include <vector>

#include "link/frame.hpp"

namespace toroid::sim::hil {

std::string message_name(std::uint32_t type);

/// A line for each frame that these further bytes complete.
std::vector<std::string> frames_in_words(link::FrameParser& parser, std::string_view bytes);

}  // namespace toroid::sim::hil
