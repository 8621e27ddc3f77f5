#include "hil/suite.hpp"

#include <fmt/format.h>

#include "hil/jobs/jobs.hpp"

namespace toroid::sim::hil {
namespace {

/// The same whichever other cases are run, so that one alone can be replayed.
std::uint8_t session_for(const std::string& name) {
  std::uint8_t session = 0;
  for (const char character : name) {
    session = static_cast<std::uint8_t>(31 * session + character);
  }
  return session;
}

std::vector<std::string> complaints_of_job(const Session& session, Program* simulated) {
  RemoteRanks ranks;
  try {
    for (const Remote& remote : session.bench.remotes) {
      if (remote.rank) {
        ranks.emplace_back(session, ranks.size());
      }
    }
    return (session.bench.has_network_board() ? run_on_board(session, ranks)
                                              : run_on_model(session, ranks, simulated))
        .complaints;
  } catch (const CaseTimeout& failure) {
    std::vector<std::string> complaints{failure.what()};
    for (const RemoteRank& rank : ranks) {
      complaints.push_back("  " + rank.plight());
    }
    return complaints;
  } catch (const CaseFailure& failure) {
    return {failure.what()};
  }
}

}  // namespace

CaseResult run_case(const Bench& bench, const std::string& name, Lines& lines,
                    const ProgramOpener& open) {
  CaseResult result{name};
  JobPlan plan = bench.plan;
  plan.print = [&](const Printout& printout) {
    const bool is_output = printout.stream == Stream::output;
    (is_output ? result.output : result.errors) += printout.text;
    fmt::print(is_output ? stdout : stderr, "{}", printout.text);
    std::fflush(stdout);
  };
  std::shared_ptr<Program> simulated;
  if (const std::string& path = bench.simulated_program; !path.empty()) {
    simulated = open(name.empty() ? Command{path} : Command{path, name});
  }

  lines.begin_case(name);
  Switchboard switchboard{bench, lines, session_for(name)};
  result.complaints = complaints_of_job({bench, plan, switchboard, name}, simulated.get());
  result.time = lines.now();
  result.counts = switchboard.counts();
  lines.end_case(result.complaints.empty());
  return result;
}

std::string title_of(const std::string& name) { return name.empty() ? "program" : name; }

}  // namespace toroid::sim::hil
