#include "job/ending/hangs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "model/inspection.hpp"

namespace toroid::sim {
namespace {

constexpr std::uint64_t looks_per_span = 8;

std::string number_or_any(std::string_view noun, std::int32_t number) {
  return number == hal::Waiting::any ? fmt::format("any {}", noun)
                                     : fmt::format("{} {}", noun, number);
}

std::string plight_of(Core& core) {
  if (const auto& status = core.exit_status()) {
    return fmt::format("ended with status {}", *status);
  }
  const hal::Waiting& note = core.activity().waiting;
  std::string text =
      fmt::format("{} in {}", core.activity().asleep ? "waiting" : "polling", note.call);
  if (note.what == hal::Waiting::For::message) {
    text += " for a message from " + number_or_any("rank", note.peer);
  } else if (note.what == hal::Waiting::For::receiver) {
    text += fmt::format(" for rank {} to receive a message", note.peer);
  }
  if (note.tag != hal::Waiting::unknown) {
    text += " with " + number_or_any("tag", note.tag);
  }
  return text;
}

struct Plight {
  std::uint32_t rank;
  std::string call;
  std::string text;
};

std::vector<Plight> gather_plights(Cores cores, Team& team) {
  Parcel parcel;
  for (const auto& core : cores) {
    push_text(parcel, plight_of(*core));
    push_text(parcel, core->exit_status() ? "exit" : core->activity().waiting.call);
    push(parcel, torus::index_of(core->rank()));
  }
  std::vector<Plight> plights;
  for (parcel = team.gather(std::move(parcel)); !parcel.empty();) {
    plights.push_back({pop<std::uint32_t>(parcel), pop_text(parcel), pop_text(parcel)});
  }
  std::ranges::sort(plights, {}, &Plight::rank);
  return plights;
}

/// Ranks in the same plight share a line. The rarest calls come first, as the likeliest culprits.
std::vector<std::string> describe_ranks(const std::vector<Plight>& plights) {
  constexpr std::size_t most_lines_for_a_call = 16;
  using Plights = std::map<std::string, std::vector<std::uint32_t>>;
  struct CallSite {
    std::string call;
    std::vector<std::uint32_t> ranks;
    Plights plights;
  };

  std::vector<CallSite> sites;
  for (const auto& [rank, call, plight] : plights) {
    auto site = std::ranges::find(sites, call, &CallSite::call);
    if (site == sites.end()) {
      site = sites.insert(site, {call, {}, {}});
    }

    if (site->plights.contains(plight) || site->plights.size() < most_lines_for_a_call) {
      site->plights[plight].push_back(rank);
    } else {
      site->ranks.push_back(rank);
    }
  }
  std::ranges::stable_sort(sites, {}, [](const CallSite& site) { return site.plights.size(); });

  std::vector<std::string> lines;
  for (const CallSite& site : sites) {
    std::map<std::vector<std::uint32_t>, std::string> by_rank;
    for (const auto& [plight, ranks] : site.plights) {
      by_rank.emplace(ranks, plight);
    }
    for (const auto& [ranks, plight] : by_rank) {
      lines.push_back(fmt::format("  {}: {}", ranks_text(ranks), plight));
    }
    if (!site.ranks.empty()) {
      lines.push_back(fmt::format("  {}: also in {}", ranks_text(site.ranks), site.call));
    }
  }
  return lines;
}

}  // namespace

PollWatch::PollWatch(double span_seconds)
    : span_{static_cast<std::uint64_t>(std::ceil(span_seconds / seconds_at(Tick{1})))},
      next_look_{span_ / looks_per_span} {}

bool PollWatch::look(Tick now, Cores cores, Network& network) {
  next_look_ = now + span_ / looks_per_span;
  if (const Tally tally = network.tally(); std::exchange(seen_, tally) != tally) {
    last_motion_ = now;
    for (const auto& core : cores) {
      core->activity().vain_polls = 0;
    }
  }
  Tick quiet_since = last_motion_;
  for (const auto& core : cores) {
    quiet_since = std::max(quiet_since, core->activity().last_worked);
  }
  quiet_since = Tick{network.team().most(count_of(quiet_since))};
  return !network.team().any(!std::ranges::all_of(cores, [&](const auto& core) {
    const Activity& activity = core->activity();
    return core->exit_status() || activity.asleep ||
           (activity.vain_polls >= least_polls && activity.last_polled >= quiet_since + span_);
  }));
}

std::vector<std::string> explain_hang(Cores cores, Network& network) {
  std::vector<std::string> lines = describe_ranks(gather_plights(cores, network.team()));
  if (const std::uint64_t packets = residue_in(network).packets; packets > 0) {
    lines.push_back(fmt::format("{} packets wait in the routers", packets));
    for (const std::string& line : deadlock_cycle(network)) {
      lines.push_back("  " + line);
    }
  }
  return lines;
}

std::string ranks_text(std::span<const std::uint32_t> ranks) {
  constexpr std::size_t most_runs = 12;
  std::vector<std::string> runs;
  auto first = ranks.begin();
  while (first != ranks.end() && runs.size() < most_runs) {
    const auto gap =
        std::adjacent_find(first, ranks.end(), [](auto a, auto b) { return b != a + 1; });
    const auto last = gap == ranks.end() ? gap - 1 : gap;
    runs.push_back(first == last ? fmt::format("{}", *first) : fmt::format("{}-{}", *first, *last));
    first = last + 1;
  }
  const std::string more =
      first == ranks.end() ? "" : fmt::format(" and {} more", ranks.end() - first);
  return fmt::format("rank{} {}{}", ranks.size() == 1 ? "" : "s", fmt::join(runs, ", "), more);
}

}  // namespace toroid::sim
