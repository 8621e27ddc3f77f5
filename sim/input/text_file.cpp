#include "input/text_file.hpp"

#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <fstream>

#include "input/usage_error.hpp"

namespace toroid::sim {

std::string read_text(const std::string& path, std::string_view what) {
  constexpr std::uintmax_t largest_file_mib = 16;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) {
    throw UsageError("cannot read the {} {}: {}", what, path, error.message());
  }
  if (bytes > largest_file_mib << 20) {
    throw UsageError("the {} {} is past the limit of {} MiB", what, path, largest_file_mib);
  }
  std::string text(bytes, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(text.data(),
                                                  static_cast<std::streamsize>(bytes))) {
    throw UsageError("cannot read the {} {}: {}", what, path,
                     std::generic_category().message(errno));
  }
  if (text.find('\0') != std::string::npos) {
    throw UsageError("the {} {} is not UTF-8 text", what, path);
  }
  return text;
}

std::vector<std::string> read_lines(const std::string& path, std::string_view what) {
  std::string text = read_text(path, what);
  boost::erase_all(text, "\xef\xbb\xbf");
  boost::replace_all(text, "\r\n", "\n");
  std::vector<std::string> lines;
  boost::split(lines, text, boost::is_any_of("\r\n"));
  return lines;
}

}  // namespace toroid::sim
