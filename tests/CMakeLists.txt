# A file named *_test.cpp holds suites. One in a folder named programs runs on ranks: the suites
# launch it by its name, and judge the result.
file(GLOB_RECURSE suite_sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB program_sources CONFIGURE_DEPENDS */programs/*.cpp */programs/*.c)

# The folder ppc450 is for what only that target has.
set(ppc450_only "/tests/ppc450/(programs/)?[^/]+$")
if(NOT TOROID_BACK_END STREQUAL "ppc450")
  list(FILTER program_sources EXCLUDE REGEX ${ppc450_only})
endif()
if(NOT TOROID_HAS_EMULATOR)
  list(FILTER suite_sources EXCLUDE REGEX ${ppc450_only})
endif()

if(TOROID_HAS_EMULATOR)
  find_program(TOROID_QEMU qemu-system-ppc)
  if(NOT TOROID_QEMU)
    message(NOTICE "Left out: the tests with a CPU board, which need QEMU (Debian: qemu-system-ppc)")
  endif()
endif()
if(NOT TOROID_HAS_EMULATOR OR NOT TOROID_QEMU)
  list(FILTER suite_sources EXCLUDE REGEX "/cpu_board_test.cpp$")
endif()

add_custom_target(test_programs)
foreach(source ${program_sources})
  get_filename_component(name ${source} NAME_WE)
  toroid_add_program(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE toroid_firmware_headers)
  add_dependencies(test_programs ${name})
endforeach()

add_subdirectory(conformance)
toroid_add_link_program(hil_trials_link hil/programs/hil_trials.cpp)
target_include_directories(hil_trials_link PRIVATE .)
target_link_libraries(hil_trials_link PRIVATE toroid_firmware_headers)
add_dependencies(test_programs hil_trials_link)

if(TOROID_BACK_END STREQUAL "ppc450")
  toroid_add_bare_image(bare_image ppc450/bare/image.cpp)
  toroid_add_bare_image(bare_dcmf_messages msglayer/programs/dcmf_messages.cpp)
  target_include_directories(bare_image PRIVATE .)
  target_include_directories(bare_dcmf_messages PRIVATE .)
  return()
endif()

find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)
add_executable(toroid-tests support/main.cpp support/command.cpp hil/benches.cpp hil/frame_fuzzer.cpp
  ${suite_sources})
target_include_directories(toroid-tests PRIVATE .)
target_compile_options(toroid-tests PRIVATE -O0)
set_source_files_properties(support/command.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOROID_BUILD_DIR=\"${PROJECT_BINARY_DIR}\";TOROID_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(toroid-tests PRIVATE
  toroid_sim toroid_rtl toroid_link_protocol toroid_warnings Boost::unit_test_framework nlohmann_json::nlohmann_json)
add_dependencies(toroid-tests test_programs commands toroid-board heat
  matrix_product matrix_product_by_hand stencil stencil_by_hand solver topology)
if(TOROID_HAS_EMULATOR)
  add_dependencies(toroid-tests ppc450 toroid-ppc450)
  set_source_files_properties(install/install_test.cpp PROPERTIES COMPILE_DEFINITIONS TOROID_HAS_EMULATOR)
endif()
if(TARGET toroid-hosts)
  # Whichever MPI it is, these keep it to shared memory and loopback, and let it have more processes than cores.
  set(launcher "env UCX_TLS=sm,self HYDRA_IFACE=lo OMPI_MCA_btl=vader,self OMPI_MCA_pml=ob1"
    "OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_orte_execute_quiet=1"
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ${MPIEXEC_EXECUTABLE}")
  list(JOIN launcher " " launcher)
  set_source_files_properties(sim/partitions_test.cpp PROPERTIES COMPILE_DEFINITIONS "TOROID_HOST_LAUNCHER=\"${launcher}\"")
endif()

# One CTest test for each suite, read from the sources so that none can be left out.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite_sources})
foreach(source ${suite_sources})
  file(STRINGS ${source} suites REGEX "^BOOST_AUTO_TEST_SUITE\\(")
  list(TRANSFORM suites REPLACE ".*\\((.*)\\)" "\\1")
  foreach(suite ${suites})
    add_test(NAME ${suite} COMMAND toroid-tests --run_test=${suite})
  endforeach()
endforeach()

# A part of them again, as PowerPC binaries. With TOROID_TEST_TARGET=ppc450, CTest runs them all so.
if(TOROID_HAS_EMULATOR)
  foreach(suite counters hal dcmf_messages dcmf_one_sided memory_rules mpi_collectives mpi_projects mpi_requests speed)
    add_test(NAME ${suite}_on_ppc450 COMMAND toroid-tests --run_test=${suite})
    set_tests_properties(${suite}_on_ppc450 PROPERTIES ENVIRONMENT TOROID_TEST_TARGET=ppc450)
  endforeach()
endif()
