#include "report/subject.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "input/text_file.hpp"
#include "input/usage_error.hpp"
#include "report/files/json_file.hpp"
#include "report/tables.hpp"
#include "traffic/experiment.hpp"

namespace toroid::sim {
namespace {

using Json = nlohmann::json;

void add_sweep(Subject& subject, const Json& results, const std::string& prefix) {
  require_format(results, traffic_format);
  const Json points = results.value("sweep", Json::array({results}));
  const Json& first = points.at(0);
  const std::string traffic =
      fmt::format("{} on {}{}", first.at("pattern").get<std::string>(),
                  first.at("shape").get<std::string>(), first.at("mesh") ? " mesh" : "");
  const std::string name =
      fmt::format("{}{}, {}", prefix, traffic, first.at("routing").get<std::string>());
  const std::string load = "offered load, beats per node per tick";
  Chart latency{"Latency against load", load, "mean latency, ticks", false, true, {{name}}};
  Chart accepted{
      "Throughput against load", load, "accepted, beats per node per tick", false, false, {{name}}};
  double most = 0;
  for (const Json& point : points) {
    latency.curves[0].points.push_back({point.at("offered"), point.at("mean_latency_ticks")});
    accepted.curves[0].points.push_back({point.at("offered"), point.at("accepted")});
    most = std::max(most, point.at("accepted").get<double>());
  }
  std::ranges::sort(latency.curves[0].points);
  std::ranges::sort(accepted.curves[0].points);
  const auto [lightest, least] = latency.curves[0].points.front();
  const double heaviest = latency.curves[0].points.back()[0];
  std::string remark = fmt::format(
      "{}: latency is {:.1f} ticks at a load of {:.2f}, and the most that was accepted is {:.2f}.",
      name, least, lightest, most);

  accepted.curves.push_back({"bound: all that is offered", true, {{0, 0}, {heaviest, heaviest}}});
  if (const double full = first.value("saturation_load", 0.0); full > 0) {
    const double floor = first.at("least_latency_ticks");
    const Curve saturation{
        fmt::format("bound: busiest links full at {:.2f}", full), true, {}, full};
    latency.curves.push_back({fmt::format("bound: empty network, {:.1f} ticks", floor),
                              true,
                              {{0, floor}, {std::max(heaviest, full), floor}}});
    latency.curves.push_back(saturation);
    accepted.curves.push_back(saturation);
    remark += fmt::format(" Shortest paths fill the busiest links at a load of {:.2f}.", full);
  }
  add_chart(subject.charts, latency);
  add_chart(subject.charts, accepted);
  subject.remarks.push_back(remark);
}

void add_json(Subject& subject, const std::string& file, const std::string& prefix) {
  use_json_file(file, [&](const Json& json) {
    if (json.contains("sweep") || json.contains("offered")) {
      add_sweep(subject, json, prefix);
    } else {
      subject.runs.push_back(run_in(json, file));
    }
  });
}

/// Past any byte-order mark.
bool holds_json(const std::string& file) {
  std::ifstream stream{file};
  std::string start;
  stream.width(4);
  stream >> start;
  return start.starts_with('{') || start.starts_with("\xef\xbb\xbf{");
}

}  // namespace

Subject read_subject(const std::vector<std::string>& files) {
  Subject subject;
  subject.files = files;
  for (const std::string& file : files) {
    const std::string prefix = files.size() > 1 ? file + ": " : "";
    if (std::filesystem::is_regular_file(file) && holds_json(file)) {
      add_json(subject, file, prefix);
    } else if (!add_tables(subject.charts, read_lines(file, "file"), prefix)) {
      throw UsageError("cannot use {}: {}", file,
                       std::filesystem::is_empty(file)
                           ? "it is empty"
                           : "it is not from toroid run --stats or toroid traffic --json, and "
                             "holds no benchmark's table");
    }
  }
  require(subject.runs.empty() || subject.charts.empty(),
          "a report is of runs, or of sweeps and tables, and not of both");
  require(subject.runs.size() <= 2, "a report compares at most two runs");
  return subject;
}

}  // namespace toroid::sim
