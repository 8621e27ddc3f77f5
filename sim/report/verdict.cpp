#include "report/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "machine/geometry.hpp"
#include "model/cabling/wires.hpp"

namespace toroid::sim {
namespace {

// Shares of a period.
constexpr double full_link = 0.95;
constexpr double saturated = 0.8;
constexpr double significant = 0.5;
constexpr double noticeable = 0.05;

/// A rank is a slow receiver if some sender waited for it for this share of the whole run.
constexpr double long_wait = 0.25;

/// A link that is to send again first waits this long for an acknowledgement.
constexpr std::uint64_t ticks_for_a_retry = 7;

/// One part of the machine, and for how many ticks of each period it was taken up.
struct Suspect {
  Limit limit;
  std::size_t row;
  std::vector<std::uint64_t> ticks;
};

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * std::min(share, 1.0)); }

std::string time_text(double ticks) {
  const double micro = ticks * seconds_at(Tick{1}) * 1e6;
  return micro < 1000 ? fmt::format("{:.{}f} µs", micro, micro < 10 ? 2 : 1)
                      : fmt::format("{:.2f} ms", micro / 1000);
}

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string hardest_call_of(const RankCounters& rank) {
  const auto call = std::ranges::max_element(rank.calls, {}, [](const auto& each) {
    return each.second.cycles - each.second.waiting_cycles;
  });
  return call != rank.calls.end() ? call->first : "none";
}

class Inquiry {
 public:
  explicit Inquiry(const RecordedRun& run) : run_{run}, counters_{run.counters} {
    for (const RankCounters& rank : counters_.per_rank) {
      for (const auto& [receiver, ticks] : rank.waited_for_receivers) {
        longest_wait_for_[receiver] = std::max(longest_wait_for_[receiver], ticks);
      }
      computing_ += rank.computing;
      working_ += rank.working;
      waiting_ += rank.waiting;
    }
    round_up_suspects();
  }

  Verdict verdict() {
    std::array<std::uint64_t, limit_names.size()> ticks{};
    for (std::size_t period = 0; period < run_.periods(); ++period) {
      by_period_.push_back(limit_in(period));
      ticks[static_cast<std::size_t>(by_period_.back())] += run_.ticks_in(period);
    }
    Verdict verdict{by_period_, {}, {}, {}};
    for (auto* longest = std::ranges::max_element(ticks);
         !verdict.limit || ratio(*longest, count_of(run_.end)) >= 0.2;
         longest = std::ranges::max_element(ticks)) {
      const auto limit = static_cast<Limit>(longest - ticks.begin());
      const double share = ratio(std::exchange(*longest, 0), count_of(run_.end) + 1);
      const auto [who, why] = case_against(limit);
      if (verdict.limit) {
        verdict.details.push_back(
            fmt::format("For another {}, the limit was {}: {}.", percent(share), who, why));
      } else {
        verdict.limit = limit;
        verdict.sentence = share >= 0.9 ? fmt::format("This run was limited by {}: {}.", who, why)
                                        : fmt::format("For {} of this run, the limit was {}: {}.",
                                                      percent(share), who, why);
      }
    }
    return verdict;
  }

 private:
  template <typename Row, typename Ticks>
  void suspect_each(const std::vector<Row>& rows, Limit limit, Ticks ticks_of) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      Suspect suspect{limit, row, {}};
      for (std::size_t period = 0; period < run_.periods(); ++period) {
        suspect.ticks.push_back(std::min(ticks_of(rows[row], period), run_.ticks_in(period)));
      }
      if (std::reduce(suspect.ticks.begin(), suspect.ticks.end()) != 0) {
        suspects_.push_back(std::move(suspect));
      }
    }
  }

  void round_up_suspects() {
    suspect_each(counters_.links, Limit::link, [](const LinkCounters& link, std::size_t period) {
      const std::uint64_t retries = link.retries.at(period);
      return link.busy.at(period) +
             std::max(retries * ticks_for_a_retry, retries != 0 ? link.stalled.at(period) : 0);
    });
    suspect_each(counters_.tree_links, Limit::tree,
                 [](const TreeLinkCounters& link, std::size_t period) {
                   return link.busy.at(period) + link.retries.at(period) * ticks_for_a_retry;
                 });
    suspect_each(counters_.dma, Limit::dma, [](const DmaCounters& dma, std::size_t period) {
      return std::max(dma.reads_stalled.at(period), dma.writes_stalled.at(period));
    });
    for (const Limit limit : {Limit::receiver, Limit::computing, Limit::messaging}) {
      suspect_each(counters_.per_rank, limit, [&](const RankCounters& rank, std::size_t period) {
        return role_of(rank, period) == limit ? rank.computing.at(period) + rank.working.at(period)
                                              : 0;
      });
    }
  }

  [[nodiscard]] double wait_for(const RankCounters& rank) const {
    const auto wait = longest_wait_for_.find(torus::index_of(rank.rank));
    return wait != longest_wait_for_.end() ? ratio(wait->second, count_of(run_.end)) : 0;
  }

  /// What a rank would be blamed as, if it were the busiest part of the machine.
  [[nodiscard]] Limit role_of(const RankCounters& rank, std::size_t period) const {
    const bool computes = rank.computing.at(period) > rank.working.at(period);
    if (ratio(rank.fifo_full.at(period), run_.ticks_in(period)) >= noticeable ||
        (computes && wait_for(rank) >= long_wait)) {
      return Limit::receiver;
    }
    return computes ? Limit::computing : Limit::messaging;
  }

  [[nodiscard]] double share_of(const Series& use, std::size_t period) const {
    return ratio(use.at(period), computing_.at(period) + working_.at(period) + waiting_.at(period));
  }

  [[nodiscard]] Limit limit_in(std::size_t period) const {
    std::array<double, limit_names.size()> busiest{};
    for (const Suspect& suspect : suspects_) {
      double& share = busiest[static_cast<std::size_t>(suspect.limit)];
      share = std::max(share, ratio(suspect.ticks[period], run_.ticks_in(period)));
    }
    // Slow memory always has a request in hand, even while it keeps a link full.
    double& dma = busiest[static_cast<std::size_t>(Limit::dma)];
    dma = std::min(dma, full_link);
    const auto top = [&](Limit last) {
      return std::max_element(busiest.begin(), &busiest[static_cast<std::size_t>(last)] + 1);
    };
    // Busy hardware limits nothing while no rank waits for it. Otherwise it comes first, since a
    // rank may be busy only in keeping up with it.
    const bool none_waits = share_of(computing_, period) >= saturated;
    if (none_waits && busiest[static_cast<std::size_t>(Limit::receiver)] < saturated) {
      return Limit::computing;
    }
    const auto* const most =
        *top(Limit::receiver) >= saturated ? top(Limit::receiver) : top(Limit::messaging);
    return *most >= significant ? static_cast<Limit>(most - busiest.begin()) : Limit::latency;
  }

  /// Of the periods in which that was the limit.
  template <typename Ticks>
  [[nodiscard]] double share_while(Limit limit, Ticks ticks_in) const {
    std::uint64_t part = 0;
    std::uint64_t whole = 0;
    for (std::size_t period = 0; period < by_period_.size(); ++period) {
      part += by_period_[period] == limit ? ticks_in(period) : 0;
      whole += by_period_[period] == limit ? run_.ticks_in(period) : 0;
    }
    return ratio(part, whole);
  }

  [[nodiscard]] double share_while(Limit limit, const Series& series) const {
    return share_while(limit, [&](std::size_t period) { return series.at(period); });
  }

  [[nodiscard]] std::string mean_while(Limit limit, const Series& all_ranks) const {
    return percent(share_while(limit, all_ranks) / static_cast<double>(run_.places.size()));
  }

  struct Culprit {
    std::size_t row = 0;
    double share = 0;
    std::size_t equals = 0;  ///< Others of its kind that were within a tenth of it.
  };

  [[nodiscard]] Culprit busiest(Limit kind, Limit during) const {
    Culprit culprit;
    std::vector<double> shares;
    for (const Suspect& suspect : suspects_) {
      if (suspect.limit == kind) {
        shares.push_back(
            share_while(during, [&](std::size_t period) { return suspect.ticks[period]; }));
        culprit = shares.back() > culprit.share ? Culprit{suspect.row, shares.back()} : culprit;
      }
    }
    const auto near =
        std::ranges::count_if(shares, [&](double each) { return each > 0.9 * culprit.share; });
    culprit.equals = static_cast<std::size_t>(std::max<std::ptrdiff_t>(near - 1, 0));
    return culprit;
  }

  /// Who or what, and the evidence.
  using Case = std::pair<std::string, std::string>;

  [[nodiscard]] Case case_against(Limit limit) const {
    if (limit == Limit::latency) {
      return case_of_latency();
    }
    const Culprit culprit = busiest(limit, limit);
    auto [who, why] = limit == Limit::link   ? case_of(counters_.links[culprit.row], culprit)
                      : limit == Limit::tree ? case_of(counters_.tree_links[culprit.row], culprit)
                      : limit == Limit::dma
                          ? case_of(counters_.dma[culprit.row], culprit)
                          : case_of(counters_.per_rank[culprit.row], limit, culprit);
    if (culprit.equals != 0) {
      who += fmt::format(", and {} more like it", culprit.equals);
    }
    return {who, why};
  }

  static std::string link_evidence(const Series& retries, const Culprit& culprit) {
    return retries.total() == 0
               ? fmt::format("it was busy for {} of that time", percent(culprit.share))
               : fmt::format("it was sending or retrying for {} of that time, with {} retries",
                             percent(culprit.share), retries.total());
  }

  static Case case_of(const LinkCounters& link, const Culprit& culprit) {
    const std::string rate =
        link.slowdown > 1 ? fmt::format(", at 1/{} of the full rate", link.slowdown) : "";
    return {fmt::format("the {} link of node {}", direction_text(link.way), place_text(link.node)),
            link_evidence(link.retries, culprit) + rate};
  }

  static Case case_of(const TreeLinkCounters& link, const Culprit& culprit) {
    return {fmt::format("the tree's link from node {} to {}", place_text(link.node),
                        link.link == tree_parent ? "its parent" : "a child"),
            link_evidence(link.retries, culprit)};
  }

  static Case case_of(const DmaCounters& dma, const Culprit& culprit) {
    return {fmt::format("the DMA engine of node {}", place_text(dma.node)),
            fmt::format("it waited to {} memory for {} of that time",
                        dma.reads_stalled.total() >= dma.writes_stalled.total() ? "read" : "write",
                        percent(culprit.share))};
  }

  [[nodiscard]] Case case_of(const RankCounters& rank, Limit limit, const Culprit& culprit) const {
    const std::uint32_t number = torus::index_of(rank.rank);
    if (limit == Limit::computing) {
      return {
          fmt::format("computing on rank {}", number),
          fmt::format("it computed for {} of that time, and the average rank waited for {}",
                      percent(share_while(limit, rank.computing)), mean_while(limit, waiting_))};
    }
    if (limit == Limit::messaging) {
      return {fmt::format("the messaging software on rank {}", number),
              fmt::format("it worked inside calls for {} of that time, and over the run most in {}",
                          percent(share_while(limit, rank.working)), hardest_call_of(rank))};
    }
    const double full = share_while(limit, rank.fifo_full);
    return {fmt::format("a slow receiver, rank {}", number),
            fmt::format("it was busy for {} of that time, and {}", percent(culprit.share),
                        full >= noticeable
                            ? fmt::format("its reception FIFO was full for {}", percent(full))
                            : fmt::format("a sender waited for it for {} of the run",
                                          percent(wait_for(rank))))};
  }

  [[nodiscard]] Case case_of_latency() const {
    const Histogram& transfers = counters_.latency.transfer;
    const std::string flight =
        transfers.count() == 0 ? ""
                               : fmt::format(", a transfer took {} on average",
                                             time_text(ratio(transfers.sum, transfers.count())));
    return {"latency",
            fmt::format("ranks waited for {} of that time{}, and no link was more than {} busy",
                        mean_while(Limit::latency, waiting_), flight,
                        percent(busiest(Limit::link, Limit::latency).share + 0.005))};
  }

  const RecordedRun& run_;
  const Counters& counters_;
  std::map<std::uint32_t, std::uint64_t> longest_wait_for_;
  Series computing_, working_, waiting_;  // of all ranks
  std::vector<Suspect> suspects_;
  std::vector<Limit> by_period_;
};

}  // namespace

Verdict verdict_on(const RecordedRun& run) {
  Verdict verdict;
  if (run.periods() != 0 && !run.counters.per_rank.empty()) {
    verdict = Inquiry{run}.verdict();
  } else {
    verdict.sentence =
        "These statistics have only totals and the traffic matrix. To see what limited the run, "
        "make them again with this version.";
  }
  if (run.status != 0) {
    verdict.details.insert(verdict.details.begin(), verdict.sentence);
    verdict.sentence = run.complaints.empty()
                           ? fmt::format("This run failed, with status {}.", run.status)
                           : fmt::format("This run failed: {}.", run.complaints.front());
  }
  return verdict;
}

std::string comparison_of(const RecordedRun& first, const RecordedRun& second) {
  const auto time_of = [](const RecordedRun& run) {
    return time_text(static_cast<double>(count_of(run.end)));
  };
  if (first.end == second.end) {
    return fmt::format("Both runs took {} of simulated time.", time_of(first));
  }
  return fmt::format("{} took {:.3g} times as long as {}: {} of simulated time against {}.",
                     second.file, ratio(count_of(second.end), count_of(first.end)), first.file,
                     time_of(second), time_of(first));
}

}  // namespace toroid::sim
