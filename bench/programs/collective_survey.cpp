// Times every algorithm that can serve, and prints each time beside its cost terms and the default.
//
//   collective_survey TEAM BYTES...
//
// TEAM is `all`, `classless` (all, with no class of the tree), `most` (less one rank) or `half`.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

#include "collectives/collective.hpp"
#include "stack.hpp"

namespace hal = toroid::hal;
namespace msg = toroid::msg;
using msg::Algorithm;
using msg::CollectiveKind;

namespace {

struct Subject {
  const char* name;
  CollectiveKind kind;
  msg::Operator op = msg::Operator::sum;
  msg::Element element = msg::Element::byte;
  std::size_t extent = 1;
};

constexpr std::array<Subject, 8> subjects{
    {{"bytes", CollectiveKind::broadcast},
     {"sum_int", CollectiveKind::allreduce, msg::Operator::sum, msg::Element::int32, 4},
     {"sum_double", CollectiveKind::allreduce, msg::Operator::sum, msg::Element::float64, 8},
     {"max_double", CollectiveKind::allreduce, msg::Operator::max, msg::Element::float64, 8},
     {"sum_int", CollectiveKind::reduce, msg::Operator::sum, msg::Element::int32, 4},
     {"sum_double", CollectiveKind::reduce, msg::Operator::sum, msg::Element::float64, 8},
     {"bytes", CollectiveKind::allgather},
     {"bytes", CollectiveKind::alltoall}}};

/// Longer collectives take the model long, and teach the fit nothing new.
constexpr std::size_t most_reduced_bytes = 70'000;
constexpr std::size_t most_exchanged_bytes = 9'000'000;

/// An algorithm that is this many times the best, and no nearer than at the last size, is dropped.
constexpr double hopeless = 2.5;

template <typename Start>
void complete(msg::Team& team, Algorithm algorithm, Start start) {
  msg::Collective collective{team, {}, algorithm};
  start(collective);
  team.engine().wait_until([&] { return collective.finished(); },
                           [&] { return collective.waiting("the survey"); });
}

class Survey {
 public:
  /// `clock` has the same members, and a class if they can have one.
  Survey(msg::Team& team, msg::Team& clock) : team_{team}, clock_{clock} {}

  void run(const Subject& subject, std::span<const std::size_t> sizes) {
    const hal::Menu& menu = hal::menus[static_cast<unsigned>(subject.kind)];
    std::array<double, 5> ratios{};
    std::array<bool, 5> dropped{};
    for (const std::size_t size : sizes) {
      if (!prepare(subject, size)) {
        continue;
      }
      const Algorithm usual = msg::choose(team_, workload_, Algorithm::automatic);
      std::array<double, 5> times{};
      double best = 1e30;
      for (std::size_t index = 0; index < times.size(); ++index) {
        const Algorithm algorithm = menu.algorithms[index];
        if (algorithm != Algorithm::automatic && (!dropped[index] || algorithm == usual) &&
            msg::can_serve(algorithm, team_, workload_)) {
          times[index] = microseconds(algorithm, ratios[index] == 0);
          best = std::min(best, times[index]);
          print(menu, subject, algorithm, usual, times[index]);
        }
      }
      for (std::size_t index = 0; index < times.size(); ++index) {
        const double before = std::exchange(ratios[index], times[index] / best);
        dropped[index] |= ratios[index] > hopeless && ratios[index] >= before && size >= 4000;
      }
    }
  }

 private:
  bool prepare(const Subject& subject, std::size_t size) {
    const std::size_t members = team_.group().size;
    const bool reduces = subject.extent > 1;
    const bool has_blocks = subject.kind >= CollectiveKind::allgather;
    // Blocks are shorter than whole messages, so that their totals cover much the same range.
    const std::size_t bytes = has_blocks ? (size + 7) / 8 : size / subject.extent * subject.extent;
    if (bytes == 0 || (reduces && bytes > most_reduced_bytes) ||
        (has_blocks && bytes * members * members > most_exchanged_bytes)) {
      return false;
    }
    const std::size_t doubles = bytes * (has_blocks ? members : 1) / sizeof(double) + 1;
    input_.reset(static_cast<double*>(std::calloc(doubles, sizeof(double))));
    output_.reset(static_cast<double*>(std::calloc(doubles, sizeof(double))));
    for (std::size_t index = 0; reduces && index < doubles; ++index) {
      input_.get()[index] =
          (static_cast<double>(team_.group().self) - static_cast<double>(index % 100)) / 3;
    }
    reduction_ = {msg::combiner_for(subject.op, subject.element),
                  bytes / subject.extent,
                  bytes,
                  input_.get(),
                  output_.get(),
                  subject.op,
                  subject.element};
    workload_ = {subject.kind, bytes, 0, reduces ? &reduction_ : nullptr};
    return true;
  }

  void start(msg::Collective& collective) {
    const auto blocks = [&](double* base) {
      return msg::Blocks{reinterpret_cast<std::byte*>(base), workload_.bytes, 1, nullptr, nullptr};
    };
    switch (workload_.kind) {
      case CollectiveKind::broadcast:
        return collective.broadcast(0, input_.get(), workload_.bytes);
      case CollectiveKind::reduce:
        return collective.reduce(0, reduction_);
      case CollectiveKind::allreduce:
        return collective.allreduce(reduction_);
      case CollectiveKind::allgather:
        return collective.allgather(blocks(output_.get()));
      default:
        return collective.alltoall(blocks(input_.get()), blocks(output_.get()));
    }
  }

  std::uint64_t latest(std::uint64_t cycle) {
    complete(clock_, Algorithm::tree, [&](msg::Collective& collective) {
      collective.allreduce({msg::combiner_for(msg::Operator::max, msg::Element::uint64), 1,
                            sizeof cycle, &cycle, &cycle, msg::Operator::max,
                            msg::Element::uint64});
    });
    return cycle;
  }

  /// An algorithm's first run pays for meeting its peers, and is not timed.
  double microseconds(Algorithm algorithm, bool is_first) {
    const auto start_it = [&](msg::Collective& collective) { start(collective); };
    if (is_first) {
      complete(team_, algorithm, start_it);
    }
    static_cast<void>(msg::choose(team_, workload_, algorithm));
    const std::uint64_t begin = latest(hal::cycles()) + 8000;
    while (hal::cycles() < begin) {
    }
    complete(team_, algorithm, start_it);
    return static_cast<double>(latest(hal::cycles()) - begin) * 1e6 / hal::cycles_per_second;
  }

  void print(const hal::Menu& menu, const Subject& subject, Algorithm algorithm, Algorithm usual,
             double time) {
    if (team_.group().self == 0) {
      std::printf("%s %s %zu %s %s %.2f", menu.name, subject.name, workload_.bytes,
                  hal::name_of(algorithm), hal::name_of(usual), time);
      for (const float term : msg::cost_terms(algorithm, team_, workload_)) {
        std::printf(" %g", static_cast<double>(term));
      }
      std::printf("\n");
    }
  }

  using Buffer = std::unique_ptr<double, decltype([](double* memory) { std::free(memory); })>;

  msg::Team& team_;
  msg::Team& clock_;
  Buffer input_, output_;
  msg::Reduction reduction_{};
  msg::Workload workload_{};
};

}  // namespace

int main(int argc, char** argv) {
  const std::string_view kind = argc > 2 ? argv[1] : "";
  if (kind != "all" && kind != "classless" && kind != "most" && kind != "half") {
    hal::abort_job(2, "usage: collective_survey all|classless|most|half BYTES...");
  }
  msg::Stack& stack = msg::Stack::start();
  const msg::Job& job = stack.engine.job();
  const std::uint32_t size = kind == "most"   ? job.ranks - 1
                             : kind == "half" ? job.ranks / 2
                                              : job.ranks;
  const msg::Group group{msg::Rank{0}, size, job.rank};
  if (group.self == msg::Group::nobody) {
    return 0;
  }
  msg::Team first{stack, group, 1};
  msg::Team classless{stack, group, 2};
  complete(first, Algorithm::automatic,
           [&](msg::Collective& collective) { collective.found(&first); });

  std::vector<std::size_t> sizes;
  for (const char* word : std::span{argv + 2, argv + argc}) {
    sizes.push_back(std::strtoul(word, nullptr, 10));
  }
  Survey survey{kind == "classless" ? classless : first, first};
  for (const Subject& subject : subjects) {
    survey.run(subject, sizes);
  }
  return 0;
}
