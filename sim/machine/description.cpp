#include "machine/description.hpp"

#include <algorithm>
#include <bit>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <variant>

#include "hal/map/packets.hpp"
#include "input/toml_file.hpp"
#include "input/usage_error.hpp"
#include "machine/geometry.hpp"

namespace toroid::sim {
namespace {

struct Flag {
  bool* value;
};

struct Count {
  std::uint32_t* value;
  std::uint32_t least;
  std::uint32_t most;
  bool power_of_two = false;
};

struct Number {
  double* value;
  double least;
  double most;
};

struct Choice {
  hal::Algorithm* value;
  const hal::Menu* menu;
};

struct Text {
  std::string* value;
  void (*check)(std::string_view text);
};

struct Setting {
  std::string key;
  std::variant<Flag, Count, Number, Choice, Text> field;
  std::string meaning;
};

Count ring_size(std::uint32_t& slots) { return {&slots, 2, 1U << 15, true}; }

std::vector<std::string> names_on(const hal::Menu& menu) {
  std::vector<std::string> names{hal::name_of(hal::Algorithm::automatic)};
  for (const hal::Algorithm algorithm : menu.algorithms) {
    if (algorithm != hal::Algorithm::automatic) {
      names.emplace_back(hal::name_of(algorithm));
    }
  }
  return names;
}

void add_collectives(std::vector<Setting>& settings, hal::Choices& choices) {
  settings.push_back(
      {"collectives.show", Flag{&choices.show}, "Print the algorithm whenever one is chosen"});
  for (std::size_t kind = 0; kind < hal::menus.size(); ++kind) {
    const hal::Menu& menu = hal::menus[kind];
    settings.push_back({fmt::format("collectives.{}", menu.name),
                        Choice{&choices.forced[kind], &menu},
                        fmt::format("One of {}", fmt::join(names_on(menu), ", "))});
  }
}

void add_regions(std::vector<Setting>& settings, hal::RegionLevels& regions) {
  const auto parts = [](std::uint32_t& count) { return Count{&count, 1, 8}; };
  for (std::size_t level = 0; level < regions.size(); ++level) {
    const std::string section = fmt::format("regions_{}.", level + 1);
    hal::RegionLevel& cut = regions[level];
    settings.insert(settings.end(),
                    {{section + "x", parts(cut.parts[0]),
                      level == 0 ? "Regions into which the machine is cut along X"
                                 : "Regions into which each of the last level is cut along X"},
                     {section + "y", parts(cut.parts[1]), "And along Y"},
                     {section + "z", parts(cut.parts[2]), "And along Z"},
                     {section + "slowdown", Count{&cut.slowdown, 1, 256},
                      "A torus or tree link between two of them has its rate divided by this"}});
  }
}

std::vector<Setting> settings_of(Description& machine) {
  hal::Tuning& firmware = machine.firmware;
  std::vector<Setting> settings{
      {"ranks.mode", Text{&machine.mode, [](std::string_view text) { parse_mode(text); }},
       "Ranks on a node, unless --mode is given"},
      {"ranks.map", Text{&machine.map, [](std::string_view text) { parse_axis_order(text); }},
       "Their order, unless --map is given"},
      {"links.x_slowdown", Count{&machine.axis_slowdown[0], 1, 256},
       "A torus link along X has its rate divided by this"},
      {"links.y_slowdown", Count{&machine.axis_slowdown[1], 1, 256}, "And along Y"},
      {"links.z_slowdown", Count{&machine.axis_slowdown[2], 1, 256}, "And along Z"},
      {"router.bubble_rule", Flag{&machine.bubble_rule}, "Without it, a full ring deadlocks"},
      {"memory.latency", Count{&machine.memory_latency, 2, 10'000},
       "Ticks from a DMA request to its response"},
      {"memory.stall", Number{&machine.memory_stall, 0, 0.99},
       "Chance that memory turns a DMA request away for a tick"},
      {"memory.hold_stores", Flag{&machine.hold_stores},
       "DMA sees stores to the firmware's memory only after a write barrier"},
      {"memory.paged", Flag{&machine.paging.paged}, "DMA refuses memory that is not registered"},
      {"kernel.pin_cycles", Count{&machine.paging.pin_cycles, 0, INT32_MAX},
       "Cost of a call to register memory"},
      {"kernel.pin_page_cycles", Count{&machine.paging.pin_page_cycles, 0, INT32_MAX},
       "And of each 4 KiB that it registers"},
      {"kernel.stack_kib", Count{&machine.stack_kib, 64, 1U << 22}, "Stack of each rank"},
      {"kernel.firmware_heap_kib", Count{&machine.firmware_heap_kib, 1, 1U << 30},
       "Most that the firmware of a rank may allocate"},
      {"firmware.injection_slots", ring_size(firmware.injection_slots),
       "Descriptors in each injection FIFO"},
      {"firmware.reception_slots", ring_size(firmware.reception_slots),
       "Packets in the reception FIFO"},
      {"firmware.remote_get_slots", ring_size(firmware.remote_get_slots),
       "Descriptors in each FIFO that serves remote gets"},
      {"firmware.counters", Count{&firmware.counters, 1, hal::size::counters / 2},
       "Reception counters for remote gets in flight"},
      {"firmware.first_index", Count{&firmware.first_index, 0, UINT16_MAX},
       "Where ring indices and keys start, to try their wrap-around"},
      {"firmware.short_limit", Count{&firmware.short_limit, 0, hal::size::payload_bytes},
       "Longest message, in bytes, that is sent as one packet, if it fits beside its envelope"},
      {"firmware.eager_limit", Count{&firmware.eager_limit, 0, INT32_MAX},
       "Longest message, in bytes, that is sent without a rendezvous"},
      {"firmware.on_node_eager_limit", Count{&firmware.on_node_eager_limit, 0, INT32_MAX},
       "The same within a node, if it is lower: there the DMA engine copies faster than a core"},
      {"firmware.copy_below", Count{&firmware.copy_below, 0, INT32_MAX},
       "Short and eager messages of fewer bytes are copied, though they could be sent in place"},
      {"firmware.pin_cache", Flag{&firmware.pin_cache},
       "If memory is paged, keep often used buffers registered"},
      {"firmware.show_protocols", Flag{&firmware.show_protocols},
       "Print which protocol serves which size"},
      {"firmware.check_mpi", Flag{&firmware.check_mpi},
       "Report mismatched collectives, and what is left unfinished at MPI_Finalize"},
      {"firmware.unexpected_kib", Count{&firmware.unexpected_kib, 0, 1U << 20},
       "Most payload that a rank holds for receives that are not yet posted"},
      {"model.skip_idle", Flag{&machine.skip_idle},
       "Leave idle nodes unclocked; changes no result"},
      {"model.assertions", Flag{&machine.assertions}, "Check the RTL's assertions"},
      {"model.stuck_seconds", Number{&machine.stuck_seconds, 1e-6, 1e6},
       "Simulated time for which ranks may poll in vain while no packet moves"},
  };
  add_collectives(settings, firmware.collectives);
  add_regions(settings, machine.regions);
  return settings;
}

void assign(Flag field, std::string_view key, const toml::node& value) {
  *field.value = truth_of(value, key);
}

void assign(Text field, std::string_view key, const toml::node& value) {
  *field.value = value.value_or("");
  try {
    field.check(*field.value);
  } catch (const UsageError& error) {
    throw UsageError("{}: {}: {}", origin_of(value.source()), key, error.what());
  }
}

void assign(Number field, std::string_view key, const toml::node& value) {
  *field.value = number_in(value, key, field.least, field.most);
}

void assign(Count field, std::string_view key, const toml::node& value) {
  *field.value = static_cast<std::uint32_t>(integer_in(value, key, field.least, field.most));
  if (field.power_of_two && !std::has_single_bit(*field.value)) {
    throw UsageError("{}: {} must be a power of two", origin_of(value.source()), key);
  }
}

void assign(Choice field, std::string_view key, const toml::node& value) {
  const std::vector<std::string> names = names_on(*field.menu);
  std::string name = boost::to_lower_copy(value.value_or(std::string{}));
  std::ranges::replace(name, '-', '_');
  if (std::ranges::count(names, name) == 0) {
    throw UsageError("{}: {} must be one of {}", origin_of(value.source()), key,
                     boost::join(names, ", "));
  }
  *field.value = static_cast<hal::Algorithm>(std::ranges::find(hal::algorithm_names, name) -
                                             hal::algorithm_names.begin());
}

std::string text_of(auto field) { return fmt::format("{}", *field.value); }
std::string text_of(Text field) { return fmt::format("\"{}\"", *field.value); }
std::string text_of(Choice field) { return fmt::format("\"{}\"", hal::name_of(*field.value)); }

/// A shell takes the quotes off a name, and TOML needs them.
std::string with_name_quoted(const std::string& assignment, Description& machine) {
  const std::size_t equals = assignment.find('=');
  const std::string key = boost::to_lower_copy(boost::trim_copy(assignment.substr(0, equals)));
  const std::vector<Setting> settings = settings_of(machine);
  const auto setting = std::ranges::find(settings, key, &Setting::key);
  const bool takes_name =
      setting != settings.end() && (std::holds_alternative<Choice>(setting->field) ||
                                    std::holds_alternative<Text>(setting->field));
  if (equals == std::string::npos || !takes_name) {
    return assignment;
  }
  return fmt::format("{}='{}'", key,
                     boost::trim_copy_if(assignment.substr(equals + 1), boost::is_any_of(" \"'")));
}

void apply(const toml::table& table, const std::string& prefix, Description& machine) {
  const std::vector<Setting> settings = settings_of(machine);
  for (const auto& entry : table) {
    const std::string key = prefix + boost::to_lower_copy(std::string{entry.first.str()});
    const auto setting = std::ranges::find(settings, key, &Setting::key);
    if (setting != settings.end()) {
      std::visit([&](auto field) { assign(field, key, entry.second); }, setting->field);
    } else if (const toml::table* section = entry.second.as_table()) {
      apply(*section, key + ".", machine);
    } else {
      throw UsageError("{}: unknown key {:?}; `toroid machine` lists the keys",
                       origin_of(entry.second.source()), key);
    }
  }
}

Description starting_point(const std::string& name_or_file) {
  Description machine;
  if (boost::iequals(name_or_file, "bgp")) {
    return machine;
  }
  if (boost::iequals(name_or_file, "paged")) {
    machine.paging.paged = true;
    // A rendezvous must register both buffers, which costs about as much as copying this.
    machine.firmware.eager_limit = machine.firmware.on_node_eager_limit = 32768;
    return machine;
  }
  if (boost::iequals(name_or_file, "two-site")) {
    machine.regions[0] = {{2, 1, 1}, 8};
    machine.regions[1] = {{1, 2, 2}, 4};
    return machine;
  }
  if (boost::iequals(name_or_file, "gemini")) {
    machine.axis_slowdown = {1, 2, 1};
    machine.mode = "dual";
    machine.map = "XTYZ";
    return machine;
  }
  if (!std::filesystem::exists(name_or_file)) {
    throw UsageError(
        "no machine {:?}: it is neither built in (bgp, gemini, paged, two-site) nor a file",
        name_or_file);
  }
  apply(read_toml_file(name_or_file, "machine file"), "", machine);
  return machine;
}

}  // namespace

Description describe_machine(const std::string& name_or_file,
                             const std::vector<std::string>& assignments) {
  Description machine = starting_point(name_or_file);
  for (const std::string& assignment : assignments) {
    try {
      apply(toml::parse(with_name_quoted(assignment, machine), "--set " + assignment), "", machine);
    } catch (const toml::parse_error&) {
      throw UsageError("--set {}: give KEY=VALUE, where VALUE is a number, true or false",
                       assignment);
    }
  }
  return machine;
}

std::string as_toml(Description machine) {
  std::string text = "format = 1\n";
  std::string section;
  for (const Setting& setting : settings_of(machine)) {
    const std::size_t dot = setting.key.find('.');
    if (setting.key.substr(0, dot) != section) {
      section = setting.key.substr(0, dot);
      text += fmt::format("\n[{}]\n", section);
    }
    const std::string value = std::visit([](auto field) { return text_of(field); }, setting.field);
    text += fmt::format("# {}\n{} = {}\n", setting.meaning, setting.key.substr(dot + 1), value);
  }
  return text;
}

}  // namespace toroid::sim
