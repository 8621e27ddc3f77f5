// Reads the TOML files that users write, and words their errors alike.
#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace toroid::sim {

/// `what` names the kind of file in errors. The file may state `format = 1`, which is removed.
toml::table read_toml_file(const std::string& path, std::string_view what);

/// "FILE:LINE", or the option that a value came from.
std::string origin_of(const toml::source_region& source);

/// These throw a UsageError that names the origin and `key` when the value does not fit.
std::uint64_t integer_in(const toml::node& value, std::string_view key, std::uint64_t least,
                         std::uint64_t most);
double number_in(const toml::node& value, std::string_view key, double least, double most);
bool truth_of(const toml::node& value, std::string_view key);

}  // namespace toroid::sim
