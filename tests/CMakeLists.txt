find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

# Programs that run on ranks. The suites launch them and judge the result.
add_custom_target(test_programs)
function(add_test_program name source)
  toroid_add_program(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE toroid_firmware_headers)
  add_dependencies(test_programs ${name})
endfunction()

add_test_program(hal_contract hal/contract.cpp)
add_test_program(dma_drivers dma/drivers.cpp)
add_test_program(mpi_collectives msglayer/mpi_collectives.cpp)
add_test_program(mpi_misuse msglayer/mpi_misuse.cpp)
add_test_program(mpi_point_to_point msglayer/mpi_point_to_point.cpp)
add_test_program(process sim/programs/process.cpp)
add_test_program(waiting sim/programs/waiting.cpp)

set(suite_sources
  dma/dma_test.cpp
  hal/hal_test.cpp
  msglayer/mpi_test.cpp
  sim/commands_test.cpp sim/link_test.cpp sim/ranks_test.cpp sim/traffic_test.cpp
  torus/geometry_test.cpp)

add_executable(toroid-tests support/main.cpp support/command.cpp ${suite_sources})
target_include_directories(toroid-tests PRIVATE .)
target_compile_options(toroid-tests PRIVATE -O0)
set_source_files_properties(support/command.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOROID_BUILD_DIR=\"${PROJECT_BINARY_DIR}\";TOROID_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(toroid-tests PRIVATE
  toroid_sim toroid_rtl toroid_warnings Boost::unit_test_framework nlohmann_json::nlohmann_json)
add_dependencies(toroid-tests test_programs toroid heat)

# One CTest test for each suite, read from the sources so that none can be left out.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite_sources})
foreach(source ${suite_sources})
  file(STRINGS ${source} suites REGEX "^BOOST_AUTO_TEST_SUITE\\(")
  list(TRANSFORM suites REPLACE ".*\\((.*)\\)" "\\1")
  foreach(suite ${suites})
    add_test(NAME ${suite} COMMAND toroid-tests --run_test=${suite})
  endforeach()
endforeach()
