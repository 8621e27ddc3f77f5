#include "core/job.hpp"

#include <algorithm>

namespace toroid::msg {

Job::Job(const hal::Personality& personality)
    : rank{personality.rank},
      ranks{personality.ranks},
      shape{personality.size, personality.wraps},
      map{personality},
      place{map.place_of(rank)},
      tuning{personality.tuning},
      paging{personality.paging} {}

int Job::write_node_name(char* name) const {
  char* end = std::copy_n("node", 4, name);
  for (std::uint32_t coordinate : place.node) {
    *end++ = '-';
    char* const digits = end;
    do {
      *end++ = static_cast<char>('0' + coordinate % 10);
      coordinate /= 10;
    } while (coordinate != 0);
    std::reverse(digits, end);
  }
  *end = '\0';
  return static_cast<int>(end - name);
}

}  // namespace toroid::msg
