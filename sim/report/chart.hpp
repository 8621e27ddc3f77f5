// Curves to be plotted.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace toroid::sim {

struct Curve {
  std::string name;
  bool is_bound = false;
  std::vector<std::array<double, 2>> points{};
  std::optional<double> upright_at{};  ///< In place of points, a line across the whole chart.
};

struct Chart {
  std::string title, x_label, y_label;
  bool log_x = false;
  bool log_y = false;
  std::vector<Curve> curves{};
};

/// Charts with one title become one, and so do their bounds with one name.
void add_chart(std::vector<Chart>& charts, const Chart& chart);

}  // namespace toroid::sim
