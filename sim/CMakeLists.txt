add_subdirectory(rtl)
add_subdirectory(hosted/runtime)

add_library(toroid_sim STATIC
  hosted/crash_guard.cpp hosted/host_core.cpp hosted/host_program.cpp
  job/core.cpp job/hangs.cpp job/interruption.cpp job/job.cpp
  kernel/elf_file.cpp kernel/fiber.cpp kernel/host_resources.cpp kernel/kernel_core.cpp
  kernel/rank_memory.cpp
  machine/description.cpp machine/faults.cpp machine/geometry.cpp machine/host_memory.cpp
  machine/map_file.cpp machine/text_file.cpp machine/toml_file.cpp
  model/detours.cpp model/inspection.cpp model/network.cpp model/node.cpp model/partition.cpp model/saboteur.cpp model/wiring.cpp
  stress/trial.cpp
  traffic/bounds.cpp traffic/experiment.cpp traffic/packet_file.cpp traffic/patterns.cpp)
target_include_directories(toroid_sim PUBLIC .)
target_link_libraries(toroid_sim
  PUBLIC toroid_torus toroid-host fmt::fmt Boost::context
  PRIVATE toroid_rtl toroid_warnings tomlplusplus::tomlplusplus)

add_subdirectory(observe)
add_subdirectory(report)
add_subdirectory(hil)

# The command line, less the choice of CPU back end.
add_library(toroid_cli OBJECT
  cli/hil_command.cpp cli/main.cpp cli/map_command.cpp
  cli/observation.cpp cli/output_files.cpp cli/progress_line.cpp cli/run_command.cpp cli/stress_command.cpp cli/traffic_command.cpp)
target_link_libraries(toroid_cli
  PRIVATE toroid_hil toroid_host_placement toroid_report toroid_sim toroid_warnings CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and the option and JSON libraries are slow to optimise.
target_compile_options(toroid_cli PRIVATE -O1)

add_executable(toroid cli/host_back_end.cpp)
target_link_libraries(toroid PRIVATE toroid_cli toroid_sim toroid_warnings)

if(TOROID_HAS_EMULATOR)
  add_subdirectory(emulated)
endif()

# All that it takes to compile and run a program.
add_custom_target(commands)
add_dependencies(commands toroid toroid_firmware toroid-rank toroid-rank-cxx toroid-link toroid-watched-calls)
