toroid_add_program(heat heat.c)
toroid_add_program(stencil stencil.cpp)
toroid_add_program(matrix_product matrix_product.cpp)

# The projects are built against an installation. This only tells the linter how to read them.
if(NOT CMAKE_CROSSCOMPILING)
  add_library(project_sources OBJECT EXCLUDE_FROM_ALL projects/firmware/ring.c projects/ranks_test/ring_test.cpp)
  target_link_libraries(project_sources PRIVATE toroid-model)
endif()
