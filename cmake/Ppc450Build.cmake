# Adds the cross build, in ppc450/, and the emulator to a host build, if what they need is installed.

include(${CMAKE_CURRENT_LIST_DIR}/Ppc450Flags.cmake)
option(TOROID_PPC450 "Build for PowerPC too, if the cross compiler is installed" ON)

set(TOROID_HAS_PPC450 OFF)
set(TOROID_HAS_EMULATOR OFF)
if(NOT TOROID_PPC450)
  return()
endif()

find_program(TOROID_PPC450_CC ${TOROID_PPC450_PREFIX}gcc)
find_program(TOROID_PPC450_CXX ${TOROID_PPC450_PREFIX}g++)
if(NOT TOROID_PPC450_CC OR NOT TOROID_PPC450_CXX)
  message(NOTICE "Left out: PowerPC binaries and their emulator, which need ${TOROID_PPC450_PREFIX}g++ "
    "and Unicorn (Debian: g++-powerpc-linux-gnu, libunicorn-dev, pkgconf)")
  return()
endif()
set(TOROID_HAS_PPC450 ON)

include(ExternalProject)
ExternalProject_Add(ppc450
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${PROJECT_BINARY_DIR}/ppc450
  PREFIX ${PROJECT_BINARY_DIR}/ppc450-steps
  CMAKE_ARGS --log-level=WARNING --no-warn-unused-cli --toolchain ${CMAKE_CURRENT_LIST_DIR}/ppc450.cmake
    -DCMAKE_ARCHIVE_OUTPUT_DIRECTORY=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ppc450
    -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
    -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    -DTOROID_TESTS=${TOROID_TESTS} -DTOROID_WERROR=${TOROID_WERROR}
  BUILD_ALWAYS ON
  INSTALL_COMMAND "")

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(unicorn QUIET IMPORTED_TARGET unicorn>=2.0.1)
endif()
if(unicorn_FOUND)
  set(TOROID_HAS_EMULATOR ON)
else()
  message(NOTICE "Left out: running PowerPC binaries, which needs Unicorn 2 (Debian: libunicorn-dev, pkgconf)")
endif()
