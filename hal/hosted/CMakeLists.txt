add_library(toroid-host SHARED host_rank.cpp)
target_include_directories(toroid-host PUBLIC include)
target_link_libraries(toroid-host PUBLIC toroid_map PRIVATE toroid_warnings)

# The HAL, with this back end behind it.
add_library(toroid_hal INTERFACE)
target_link_libraries(toroid_hal INTERFACE toroid-host)

# These keep the clock, so they are not timed by it.
add_library(toroid_firmware_clock OBJECT firmware_clock.cpp)
add_library(toroid_copy_costs OBJECT copy_costs.cpp)
foreach(part toroid_firmware_clock toroid_copy_costs)
  target_link_libraries(${part} PRIVATE toroid-host toroid_warnings)
  target_compile_options(${part} PRIVATE -O2 -fPIC)
endforeach()
