add_library(toroid_torus INTERFACE)
target_include_directories(toroid_torus INTERFACE include)
target_link_libraries(toroid_torus INTERFACE toroid_map)

# The firmware pays simulated time for this code and the model does not, so each has its own build.
set(placement_sources placement/contest.cpp placement/folding.cpp placement/search.cpp)
toroid_add_firmware(toroid_placement ${placement_sources})
target_link_libraries(toroid_placement PUBLIC toroid_torus)
if(NOT CMAKE_CROSSCOMPILING)
  add_library(toroid_host_placement STATIC ${placement_sources})
  target_link_libraries(toroid_host_placement PUBLIC toroid_torus PRIVATE toroid_warnings)
endif()
