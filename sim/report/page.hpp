// The report as one HTML page that needs nothing else.
#pragma once

#include <string>
#include <vector>

#include "report/subject.hpp"

namespace toroid::sim {

/// With its style and script, and `{{data}}` where the data go.
extern const char* const blank_page;

struct Report {
  std::vector<std::string> sentences;
  std::string html;
};

Report report_on(const Subject& subject);

}  // namespace toroid::sim
