# The hardware's interface alone, with no back end: all that the model may see of the firmware.
add_library(toroid_map INTERFACE)
target_include_directories(toroid_map INTERFACE include)

add_executable(toroid-map tools/print_map.cpp)
target_link_libraries(toroid-map PRIVATE toroid_map toroid_warnings CLI11::CLI11 fmt::fmt)
target_compile_options(toroid-map PRIVATE -O0)

add_subdirectory(hosted)
