# The installation is the build's own layout under lib/toroid, where its mpi.h shadows no other. Each
# part finds the rest from its own path, so the whole can be moved.
include(CMakePackageConfigHelpers)

set(root lib/toroid)
set(package lib/cmake/Toroid)

set(commands toroid toroid-board)
set(libraries toroid_firmware toroid-host toroid-link toroid-model toroid-rank toroid-rank-cxx toroid-watched-calls)
if(TARGET toroid-ppc450)
  list(APPEND commands toroid-ppc450)
endif()
if(TARGET toroid-hosts)
  list(APPEND libraries toroid-hosts)
endif()
set_target_properties(${commands} ${libraries} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${commands} DESTINATION ${root}/bin)
install(TARGETS ${libraries} DESTINATION ${root}/lib)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/toroid-cc ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/toroid-c++ DESTINATION ${root}/bin)
install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/toroid-exports.map DESTINATION ${root}/lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/mpi DESTINATION ${root} USE_SOURCE_PERMISSIONS)

install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ hal/include/ torus/include/ dma/include/ collective_net/include/
  sim/library/include/ DESTINATION ${root}/include)
install(DIRECTORY hal/hosted/include/ DESTINATION ${root}/include/hosted)
if(TOROID_HAS_PPC450)
  install(DIRECTORY hal/ppc450/include/ hal/ppc450/abi/ DESTINATION ${root}/include/ppc450)
  install(DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ppc450 DESTINATION ${root}/lib PATTERN conformance EXCLUDE)
endif()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(command toroid toroid-cc toroid-c++)
  file(CREATE_LINK ../${root}/bin/${command} ${PROJECT_BINARY_DIR}/links/${command} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION bin)

write_basic_package_version_file(ToroidConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/ToroidConfig.cmake ${PROJECT_BINARY_DIR}/ToroidConfigVersion.cmake cmake/Executables.cmake
  cmake/HostFlags.cmake cmake/Ppc450Flags.cmake cmake/ppc450.cmake DESTINATION ${package})

install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/toroid)
install(DIRECTORY docs examples LICENSES DESTINATION share/doc/toroid)
install(FILES LICENSE DESTINATION share/doc/toroid RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME toroid)
set(CPACK_PACKAGE_CONTACT "The Toroid project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_PACKAGE_DESCRIPTION "It runs an unedited MPI or DCMF program on real firmware and synthesizable RTL.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++-powerpc-linux-gnu, gdb, gtkwave")
include(CPack)
