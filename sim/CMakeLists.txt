add_subdirectory(hosted/runtime)
add_subdirectory(wrappers)

# The same objects go into the commands and into a shared library, at no cost in speed.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_compile_options(-ftls-model=initial-exec)

add_subdirectory(rtl)

add_library(toroid_sim STATIC
  hosted/crash_guard.cpp hosted/host_core.cpp hosted/host_program.cpp
  input/elf_file.cpp input/text_file.cpp input/toml_file.cpp
  job/core.cpp job/job.cpp job/placing.cpp
  job/ending/hangs.cpp job/ending/interruption.cpp job/ending/verdict.cpp
  kernel/fiber.cpp kernel/kernel_core.cpp kernel/rank_memory.cpp
  machine/description.cpp machine/faults.cpp machine/geometry.cpp machine/map_file.cpp
  model/inspection.cpp model/network.cpp model/node/node.cpp model/node/prefetch.cpp model/partition.cpp
  model/cabling/blueprint.cpp model/cabling/detours.cpp model/cabling/saboteur.cpp model/cabling/wiring.cpp
  os/child.cpp os/host_memory.cpp os/host_resources.cpp
  stress/trial.cpp
  team/hosts.cpp team/launch.cpp team/shared_memory.cpp team/team.cpp
  traffic/bounds.cpp traffic/experiment.cpp traffic/packet_file.cpp traffic/patterns.cpp)
target_include_directories(toroid_sim PUBLIC .)
target_link_libraries(toroid_sim
  PUBLIC toroid_torus toroid-host fmt::fmt Boost::context
  PRIVATE toroid_rtl toroid_warnings tomlplusplus::tomlplusplus)


if(MPI_CXX_FOUND)
  add_library(toroid-hosts MODULE team/mpi_transport.cpp)
  target_include_directories(toroid-hosts PRIVATE .)
  target_link_libraries(toroid-hosts PRIVATE MPI::MPI_CXX Boost::headers toroid_warnings)
  add_dependencies(toroid_sim toroid-hosts)
else()
  message(NOTICE "Left out: running on several hosts, which needs their MPI (Debian: libmpich-dev)")
endif()

add_subdirectory(observe)
add_subdirectory(report)
add_subdirectory(hil)

# The command line, less the choice of CPU back end.
add_library(toroid_cli OBJECT
  cli/main.cpp cli/output_files.cpp cli/progress_line.cpp
  cli/commands/hil.cpp cli/commands/machine.cpp cli/commands/map.cpp cli/commands/report.cpp cli/commands/run.cpp
  cli/commands/stress.cpp cli/commands/traffic.cpp
  cli/options/network.cpp cli/options/observation.cpp)
target_link_libraries(toroid_cli
  PRIVATE toroid_hil toroid_host_placement toroid_report toroid_sim toroid_warnings CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and the option and JSON libraries are slow to optimise.
target_compile_options(toroid_cli PRIVATE -O1)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS "TOROID_VERSION=\"${PROJECT_VERSION}\"")

add_executable(toroid cli/host_back_end.cpp)
target_link_libraries(toroid PRIVATE toroid_cli toroid_sim toroid_warnings)

add_executable(Toroid::toroid ALIAS toroid)

add_library(toroid-model SHARED library/model.cpp)
target_include_directories(toroid-model PUBLIC library/include)
target_link_libraries(toroid-model PRIVATE toroid_sim toroid_warnings INTERFACE toroid_firmware)
add_library(Toroid::model ALIAS toroid-model)

# For scripts/try-routing. Its own files come first, and so take the places of those in the libraries.
add_executable(toroid-trial EXCLUDE_FROM_ALL cli/trial_back_end.cpp model/node/node.cpp model/node/prefetch.cpp)
target_link_libraries(toroid-trial PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,toroid_trial_rtl>" toroid_cli toroid_sim toroid_rtl toroid_warnings)

if(TOROID_HAS_EMULATOR)
  add_subdirectory(emulated)
endif()

# All that it takes to compile and run a program.
add_custom_target(commands)
add_dependencies(commands toroid toroid_firmware toroid-rank toroid-rank-cxx toroid-link toroid-watched-calls)
