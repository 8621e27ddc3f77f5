#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>

#include "hil/suite.hpp"

namespace toroid::sim::hil {
namespace {

/// XML has no way to write most control characters, or bytes that are not UTF-8.
std::string escaped(const std::string& text) {
  std::string result;
  for (const char32_t point : boost::locale::conv::utf_to_utf<char32_t>(text)) {
    const auto number = static_cast<std::uint32_t>(point);
    if ((number < ' ' && point != '\n' && point != '\t') || number == 0xfffe || number == 0xffff) {
      result += fmt::format("\\u{:04x}", number);
    } else if (number > '~' || std::u32string_view{U"<>&\""}.find(point) != std::string::npos) {
      result += fmt::format("&#{};", number);
    } else {
      result += static_cast<char>(point);
    }
  }
  return result;
}

std::string element(std::string_view name, const std::string& text) {
  return text.empty() ? "" : fmt::format("    <{0}>{1}</{0}>\n", name, escaped(text));
}

double seconds_in(Milliseconds span) { return std::chrono::duration<double>{span}.count(); }

std::string test_case(const std::string& suite, const std::string& name, Milliseconds time,
                      const std::string& body) {
  return fmt::format("  <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n{}  </testcase>\n",
                     escaped(suite), escaped(title_of(name)), seconds_in(time), body);
}

std::string body_of(const CaseResult& result) {
  std::string body;
  if (!result.complaints.empty()) {
    body = fmt::format("    <failure message=\"{}\">{}</failure>\n", escaped(result.complaints[0]),
                       escaped(fmt::to_string(fmt::join(result.complaints, "\n"))));
  }
  return body + element("system-out", result.output) + element("system-err", result.errors);
}

}  // namespace

std::string junit_report(const std::string& suite, const Bench& bench,
                         const std::vector<CaseResult>& results) {
  std::string cases;
  Milliseconds time{};
  link::Channel::Counts counts;
  for (const CaseResult& result : results) {
    cases += test_case(suite, result.name, result.time, body_of(result));
    time += result.time;
    counts += result.counts;
  }
  for (std::size_t index = results.size(); index < bench.cases.size(); ++index) {
    cases += test_case(suite, bench.cases[index], {}, "    <skipped/>\n");
  }
  const auto failures =
      std::ranges::count_if(results, [](const auto& result) { return !result.complaints.empty(); });
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}">
  <properties>
    <property name="frames_received" value="{}"/>
    <property name="frames_damaged" value="{}"/>
    <property name="frames_sent_again" value="{}"/>
  </properties>
{}</testsuite>
)",
                     escaped(suite), bench.cases.size(), failures,
                     bench.cases.size() - results.size(), seconds_in(time), counts.frames,
                     counts.damaged, counts.resent, cases);
}

}  // namespace toroid::sim::hil
