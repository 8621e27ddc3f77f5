// A TOML file of chosen packets at chosen ticks. docs/traffic.md gives the format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "traffic/experiment.hpp"

namespace toroid::sim {

const std::map<std::string, Routing>& routing_names();

/// Packets that name no routing take `routing`. Throws a UsageError that names the line.
std::vector<ChosenPacket> read_packet_file(const std::string& path, const torus::Shape& shape,
                                           Routing routing);

}  // namespace toroid::sim
