// Names and messages, with no C library.
#pragma once

#include "memory/storage.hpp"

namespace toroid::mpi {

[[nodiscard]] bool same_text(const char* a, const char* b);

/// Text with its closing 0, cut so that both fit in `room`.
[[nodiscard]] msg::Array<char> copy_text(const char* text, std::size_t room);

/// Writes it out likewise, and returns its length. No text at all is "".
int write_text(const char* text, char* to, std::size_t room);

}  // namespace toroid::mpi
