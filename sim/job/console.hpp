// A rank's standard output and error, gathered into whole lines.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace toroid::sim {

enum class Stream : std::uint8_t { output, error };

/// One or more whole lines from one rank.
struct Printout {
  std::uint32_t rank;
  Stream stream;
  std::string text;
};

class Console {
 public:
  Console(std::uint32_t rank, std::vector<Printout>& sink) : rank_{rank}, sink_{sink} {}

  void write(Stream stream, std::string_view text) {
    std::string& unfinished = unfinished_[static_cast<unsigned>(stream)];
    const std::size_t whole = text.rfind('\n') + 1;  // 0 if there is none
    if (whole != 0) {
      sink_.push_back({rank_, stream, std::move(unfinished.append(text.substr(0, whole)))});
      unfinished.clear();
    }
    unfinished.append(text.substr(whole));
  }

  /// Ends any unfinished line, so that it cannot run into another rank's.
  void close() {
    for (const Stream stream : {Stream::output, Stream::error}) {
      if (!unfinished_[static_cast<unsigned>(stream)].empty()) {
        write(stream, "\n");
      }
    }
  }

 private:
  std::uint32_t rank_;
  std::vector<Printout>& sink_;
  std::array<std::string, 2> unfinished_;
};

}  // namespace toroid::sim
