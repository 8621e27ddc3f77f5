#include "input/toml_file.hpp"

#include "input/text_file.hpp"
#include "input/usage_error.hpp"

namespace toroid::sim {
namespace {

constexpr std::int64_t file_format = 1;

}  // namespace

toml::table read_toml_file(const std::string& path, std::string_view what) {
  try {
    toml::table table = toml::parse(read_text(path, what), path);
    if (table.empty()) {
      throw UsageError("the {} {} is empty", what, path);
    }
    if (const toml::node* format = table.get("format")) {
      if (!format->is_integer()) {
        throw UsageError("{}: format must be a whole number, with no quotes",
                         origin_of(format->source()));
      }
      if (format->value_exact<std::int64_t>() != file_format) {
        throw UsageError("{}: this version reads only format {}", origin_of(format->source()),
                         file_format);
      }
      table.erase("format");
    }
    return table;
  } catch (const toml::parse_error& failure) {
    throw UsageError("{}: {}", origin_of(failure.source()), failure.description());
  }
}

std::string origin_of(const toml::source_region& source) {
  const std::string path = source.path ? *source.path : "";
  return path.starts_with("--") ? path : fmt::format("{}:{}", path, source.begin.line);
}

std::uint64_t integer_in(const toml::node& value, std::string_view key, std::uint64_t least,
                         std::uint64_t most) {
  const std::int64_t given = value.value_exact<std::int64_t>().value_or(-1);
  const auto number = static_cast<std::uint64_t>(given);
  if (given < 0 || number < least || number > most) {
    throw UsageError("{}: {} must be a whole number from {} to {}", origin_of(value.source()), key,
                     least, most);
  }
  return number;
}

double number_in(const toml::node& value, std::string_view key, double least, double most) {
  const double number = value.value_or(least);
  if (!value.is_number() || !(number >= least && number <= most)) {
    throw UsageError("{}: {} must be a number from {} to {}", origin_of(value.source()), key, least,
                     most);
  }
  return number;
}

bool truth_of(const toml::node& value, std::string_view key) {
  if (!value.is_boolean()) {
    throw UsageError("{}: {} must be true or false", origin_of(value.source()), key);
  }
  return value.value_or(false);
}

}  // namespace toroid::sim
