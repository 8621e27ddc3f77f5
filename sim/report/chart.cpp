#include "report/chart.hpp"

#include <algorithm>

namespace toroid::sim {

void add_chart(std::vector<Chart>& charts, const Chart& chart) {
  const auto same = std::ranges::find(charts, chart.title, &Chart::title);
  if (same == charts.end()) {
    return charts.push_back(chart);
  }
  for (const Curve& curve : chart.curves) {
    const auto twin = std::ranges::find(same->curves, curve.name, &Curve::name);
    if (curve.is_bound && twin != same->curves.end()) {
      twin->points.insert(twin->points.end(), curve.points.begin(), curve.points.end());
      std::ranges::sort(twin->points);
    } else {
      same->curves.push_back(curve);
    }
  }
}

}  // namespace toroid::sim
