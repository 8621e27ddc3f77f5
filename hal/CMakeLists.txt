# The hardware's interface alone, with no back end: all that the model may see of the firmware.
add_library(toroid_map INTERFACE)
target_include_directories(toroid_map INTERFACE include)

# The same for a PowerPC binary and its loader.
add_library(toroid_ppc450_abi INTERFACE)
target_include_directories(toroid_ppc450_abi INTERFACE ppc450/abi)
target_link_libraries(toroid_ppc450_abi INTERFACE toroid_map)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(toroid-registers tools/print_registers.cpp)
  target_link_libraries(toroid-registers PRIVATE toroid_map toroid_warnings CLI11::CLI11 fmt::fmt)
  target_compile_options(toroid-registers PRIVATE -O0)
endif()

add_subdirectory(${TOROID_BACK_END})
add_subdirectory(link)
