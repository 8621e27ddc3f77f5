#include "hil/link_log.hpp"

#include <boost/algorithm/hex.hpp>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <system_error>

#include "hil/frame_text.hpp"
#include "input/usage_error.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim::hil {
namespace {

using Json = nlohmann::ordered_json;

constexpr int log_format = 1;

/// `turn` counts the calls of `listen` in a case.
struct Entry {
  std::string what;  // case, time, opened, in, closed, out or end
  std::uint64_t turn = 0;
  Milliseconds time{};
  std::size_t line = 0;
  std::string text{};

  [[nodiscard]] bool holds_bytes() const { return what == "in" || what == "out"; }
};

constexpr std::array<std::string_view, 3> arrival_names{"opened", "in", "closed"};

Json heading_of(const Bench& bench) {
  std::vector<std::string> names;
  names.reserve(bench.remotes.size());
  for (const Remote& remote : bench.remotes) {
    names.push_back(remote.name());
  }
  return {{"format", log_format},
          {"shape", size_text(bench.plan.shape.size)},
          {"ranks", bench.plan.ranks},
          {"lines", names}};
}

class LogReader {
 public:
  explicit LogReader(const std::string& path) : path_{path}, file_{path} {
    std::string first;
    if (!std::getline(file_, first) && !file_.eof()) {
      throw UsageError("cannot read the link log {}: {}", path,
                       std::generic_category().message(errno));
    }
    heading_ = Json::parse(first, nullptr, false);
    if (!heading_.contains("format") || !heading_.contains("lines")) {
      throw UsageError("{} is not a link log", path);
    }
    if (heading_["format"] != log_format) {
      throw UsageError("{}: this version reads only link logs of format {}", path, log_format);
    }
    understood([&] { heading_.at("lines").get_to(names_); });
    pop();
  }

  [[nodiscard]] const Json& heading() const { return heading_; }
  [[nodiscard]] const std::string& name_of(std::size_t line) const { return names_[line]; }
  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", path_, line_number_); }

  /// Null at the end of the file.
  [[nodiscard]] const Entry* front() const { return front_ ? &*front_ : nullptr; }

  void pop() {
    front_.reset();
    for (std::string text; !front_ && std::getline(file_ >> std::ws, text);) {
      ++line_number_;
      understood([&] { front_ = entry_in(Json::parse(text)); });
    }
  }

 private:
  [[nodiscard]] Entry entry_in(const Json& json) const {
    Entry entry{json.at("what"), json.at("turn"), Milliseconds{json.at("ms")},
                json.value("line", std::size_t{0}), json.value("text", "")};
    if (entry.holds_bytes()) {
      entry.text = boost::algorithm::unhex(entry.text);
    }
    if (entry.line >= names_.size()) {
      throw std::out_of_range("line");
    }
    return entry;
  }

  template <typename Read>
  void understood(Read read) const {
    try {
      read();
    } catch (const std::exception&) {
      throw UsageError("{}: the link log is damaged or cut short", place());
    }
  }

  std::string path_;
  std::ifstream file_;
  std::uint64_t line_number_ = 1;
  Json heading_;
  std::vector<std::string> names_;
  std::optional<Entry> front_;
};

class RecordedLines final : public Lines {
 public:
  RecordedLines(std::unique_ptr<Lines> lines, const Bench& bench, const std::string& path)
      : lines_{std::move(lines)}, path_{path}, file_{path} {
    file_ << heading_of(bench) << '\n';
    flush();
  }

  void begin_case(const std::string& name) override {
    lines_->begin_case(name);
    turn_ = 0;
    write("case", {}, name);
  }

  void end_case(bool passed) override {
    write("end");
    lines_->end_case(passed);
    flush();
  }

  std::vector<Arrival> listen(bool wait) override {
    const Milliseconds before = now();
    std::vector<Arrival> arrivals = lines_->listen(wait);
    ++turn_;
    for (const Arrival& arrival : arrivals) {
      write(arrival_names[static_cast<unsigned>(arrival.what)], arrival.line, arrival.text);
    }
    if (arrivals.empty() && now() != before) {
      write("time");
    }
    return arrivals;
  }

  void transmit(std::size_t line, std::string_view bytes) override {
    lines_->transmit(line, bytes);
    write("out", line, std::string{bytes});
  }

  [[nodiscard]] Milliseconds now() const override { return lines_->now(); }

 private:
  void write(std::string_view what, std::optional<std::size_t> line = {},
             const std::string& text = {}) {
    Json json{{"what", what}, {"turn", turn_}, {"ms", now().count()}};
    if (line) {
      json["line"] = *line;
    }
    if (!text.empty()) {
      json["text"] = Entry{std::string{what}}.holds_bytes() ? boost::algorithm::hex(text) : text;
    }
    file_ << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
  }

  void flush() {
    if (!file_.flush()) {
      throw UsageError("cannot write {}: {}", path_, std::generic_category().message(errno));
    }
  }

  std::unique_ptr<Lines> lines_;
  std::string path_;
  std::ofstream file_;
  std::uint64_t turn_ = 0;
};

class ReplayedLines final : public Lines {
 public:
  ReplayedLines(const Bench& bench, const std::string& path) : log_{path} {
    if (log_.heading() != heading_of(bench)) {
      throw UsageError("{} was recorded on a bench with another shape or other lines", path);
    }
  }

  void begin_case(const std::string& name) override {
    while (next().what != "case" || next().text != name) {
      log_.pop();
    }
    log_.pop();
    turn_ = 0;
    now_ = {};
  }

  void end_case(bool /*passed*/) override { expect({"end", turn_}); }

  std::vector<Arrival> listen(bool /*wait*/) override {
    if (next().turn <= turn_++) {
      depart();
    }
    std::vector<Arrival> arrivals;
    for (; next().turn == turn_ && next().what != "out" && next().what != "end"; log_.pop()) {
      now_ = next().time;
      const auto* const name = std::ranges::find(arrival_names, next().what);
      if (name != arrival_names.end()) {
        arrivals.push_back(
            {next().line, static_cast<Arrival::What>(name - arrival_names.begin()), next().text});
      }
    }
    return arrivals;
  }

  void transmit(std::size_t line, std::string_view bytes) override {
    expect({"out", turn_, {}, line, std::string{bytes}});
  }

  [[nodiscard]] Milliseconds now() const override { return now_; }

 private:
  [[nodiscard]] const Entry& next() const {
    if (log_.front() == nullptr) {
      throw UsageError("{}: the link log ends before the run does", log_.place());
    }
    return *log_.front();
  }

  void expect(const Entry& done) {
    const Entry& recorded = next();
    if (std::tie(done.what, done.turn, done.line, done.text) !=
        std::tie(recorded.what, recorded.turn, recorded.line, recorded.text)) {
      depart();
    }
    log_.pop();
  }

  [[noreturn]] void depart() const {
    throw std::runtime_error(fmt::format(
        "{}: the run departs from the log here, so the bench, the model or a simulated rank's "
        "program is not the one that was recorded",
        log_.place()));
  }

  LogReader log_;
  std::uint64_t turn_ = 0;
  Milliseconds now_{};
};

}  // namespace

std::unique_ptr<Lines> record_lines(std::unique_ptr<Lines> lines, const Bench& bench,
                                    const std::string& path) {
  return std::make_unique<RecordedLines>(std::move(lines), bench, path);
}

std::unique_ptr<Lines> replay_lines(const Bench& bench, const std::string& path) {
  return std::make_unique<ReplayedLines>(bench, path);
}

std::vector<std::string> cases_in_log(const std::string& path) {
  std::vector<std::string> cases;
  for (LogReader log{path}; log.front() != nullptr; log.pop()) {
    if (log.front()->what == "case") {
      cases.push_back(log.front()->text);
    }
  }
  return cases;
}

void show_log(const std::string& path) {
  std::map<std::pair<std::size_t, std::string>, link::FrameParser> parsers;
  for (LogReader log{path}; log.front() != nullptr; log.pop()) {
    const Entry& entry = *log.front();
    const std::string& name = log.name_of(entry.line);
    if (entry.what == "case") {
      parsers.clear();
      fmt::print("case {:?}\n", entry.text);
    } else if (entry.what == "closed") {
      fmt::print("{:7} ms {} is closed: {:?}\n", entry.time.count(), name, entry.text);
    } else if (entry.holds_bytes()) {
      for (const std::string& frame :
           frames_in_words(parsers[{entry.line, entry.what}], entry.text)) {
        fmt::print("{:7} ms {:4} {}: {}\n", entry.time.count(), entry.what == "in" ? "from" : "to",
                   name, frame);
      }
    }
  }
}

}  // namespace toroid::sim::hil
