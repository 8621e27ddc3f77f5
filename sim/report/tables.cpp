#include "report/tables.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <cmath>

#include "model/cabling/wires.hpp"
#include "model/tick.hpp"

namespace toroid::sim {
namespace {

using Row = std::vector<std::optional<double>>;

/// A packet of any kind takes this long from its doorbell to a neighbour's memory.
constexpr Tick least_flight{14};

std::string trimmed(const std::string& text) {
  return boost::trim_copy_if(text, boost::is_any_of("# \t"));
}

std::vector<std::string> split(const std::string& text, const char* separators) {
  std::vector<std::string> parts;
  boost::split(parts, trimmed(text), boost::is_any_of(separators), boost::token_compress_on);
  return parts;
}

/// A heading may have single spaces in it.
std::vector<std::string> headings_in(const std::string& line) {
  std::vector<std::string> headings = split(boost::replace_all_copy(line, "  ", "\t"), "\t");
  std::ranges::transform(headings, headings.begin(), trimmed);
  return headings;
}

/// Empty unless the line is numbers, with a dash for any that is missing.
Row row_in(const std::string& line) {
  Row row;
  for (const std::string& word : split(line, " \t")) {
    double value = 0;
    if (boost::conversion::try_lexical_convert(word, value) && std::isfinite(value)) {
      row.emplace_back(value);
    } else if (word == "-" && !row.empty()) {
      row.emplace_back();
    } else {
      return {};
    }
  }
  return row.size() > 1 ? row : Row{};
}

/// What one link at full speed allows for a message of that size, in the heading's unit.
std::optional<Curve> bound_for(const std::string& heading, const std::vector<Row>& rows) {
  constexpr std::uint32_t payload = hal::size::payload_bytes;
  const double link_rate = payload / seconds_at(Tick{beats_of(payload)}) / 1e6;
  const bool is_rate = boost::icontains(heading, "MB/s");
  if (!is_rate && !(boost::icontains(heading, "latency") && boost::contains(heading, "us"))) {
    return std::nullopt;
  }
  Curve bound{is_rate ? "bound: one link" : "bound: one hop on one link", true};
  for (const Row& row : rows) {
    // The flight includes the first chunk.
    const double bytes = std::max(*row[0] - hal::size::beat_bytes, 0.0);
    bound.points.push_back(
        {*row[0], is_rate ? link_rate : seconds_at(least_flight) * 1e6 + bytes / link_rate});
  }
  return bound;
}

void add_table(std::vector<Chart>& charts, const std::string& name,
               const std::vector<std::string>& headings, const std::vector<Row>& rows) {
  Chart chart;
  for (std::size_t column = 1; column < headings.size(); ++column) {
    // A column with no unit of its own is there to be compared with the one before.
    const std::string& heading = headings[column];
    const bool is_aside = column > 1 && heading.find_first_of(",(/") == std::string::npos;
    if (!is_aside) {
      chart = {heading, headings[0], heading, true, !boost::icontains(heading, "MB/s")};
    }
    chart.curves = {{is_aside ? fmt::format("{}: {}", name, heading) : name}};
    for (const Row& row : rows) {
      if (row[column]) {
        chart.curves[0].points.push_back({*row[0], *row[column]});
      }
    }
    if (const std::optional<Curve> bound = bound_for(heading, rows)) {
      chart.curves.push_back(*bound);
    }
    add_chart(charts, chart);
  }
}

}  // namespace

bool add_tables(std::vector<Chart>& charts, const std::vector<std::string>& lines,
                const std::string& prefix) {
  bool found = false;
  std::string title;
  for (std::size_t next = 0; next < lines.size();) {
    const std::string& line = lines[next++];
    const std::vector<std::string> headings = headings_in(line);
    std::vector<Row> rows;
    for (; row_in(line).empty() && next < lines.size() &&
           row_in(lines[next]).size() == headings.size();
         ++next) {
      rows.push_back(row_in(lines[next]));
    }
    if (!rows.empty()) {
      add_table(charts, prefix + (title.empty() ? "measured" : title), headings, rows);
      found = true;
    }
    // A title is the first line of its paragraph, up to any colon.
    if (!rows.empty() || trimmed(line).empty()) {
      title.clear();
    } else if (title.empty()) {
      title = trimmed(line.substr(0, line.find(':')));
    }
  }
  return found;
}

}  // namespace toroid::sim
