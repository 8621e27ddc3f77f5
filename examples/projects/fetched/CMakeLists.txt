# An MPI program, in a project that builds Toroid too. Configure it with -DTOROID_URL=file:///path/to/toroid.
cmake_minimum_required(VERSION 3.25)
project(Heat LANGUAGES C CXX)

include(FetchContent)
FetchContent_Declare(Toroid GIT_REPOSITORY ${TOROID_URL} GIT_TAG main)
FetchContent_MakeAvailable(Toroid)

toroid_add_executable(heat ../../heat.c)

enable_testing()
add_test(NAME heat COMMAND Toroid::toroid run --shape 2x2x2 $<TARGET_FILE:heat>)
