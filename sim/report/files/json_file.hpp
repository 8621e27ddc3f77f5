// Reads the JSON files that Toroid wrote, and words their errors alike.
#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>

#include "input/usage_error.hpp"

namespace toroid::sim {

inline void require(bool holds, const char* complaint) {
  if (!holds) {
    throw UsageError("{}", complaint);
  }
}

inline void require_format(const nlohmann::json& json, int newest) {
  const nlohmann::json& format = json.at("format");
  if (!format.is_number_integer() || format < 1 || format > newest) {
    throw UsageError("its format is {}, and the newest that this version knows is {}",
                     format.dump(), newest);
  }
}

/// Returns what `use` makes of the file. Whatever that throws becomes a UsageError that names it.
template <typename Use>
auto use_json_file(const std::string& path, Use use) {
  std::ifstream file{path};
  file.peek();  // A folder opens, and fails only when it is read.
  if (!file) {
    throw UsageError("cannot read {}: {}", path, std::generic_category().message(errno));
  }
  try {
    return use(nlohmann::json::parse(file));
  } catch (const nlohmann::json::parse_error& error) {
    throw UsageError("cannot use {}: {}", path,
                     file.eof() ? fmt::format("it is cut short, after {} bytes", error.byte - 1)
                                : fmt::format("it is not JSON from byte {} on", error.byte));
  } catch (const std::exception& error) {
    throw UsageError("cannot use {}: {}", path, error.what());
  }
}

}  // namespace toroid::sim
