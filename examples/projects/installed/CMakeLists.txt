# An MPI program, built against an installed Toroid. With Toroid's toolchain file, it is for PowerPC.
cmake_minimum_required(VERSION 3.25)
project(Heat LANGUAGES C CXX)

find_package(Toroid 0.1 REQUIRED)

toroid_add_executable(heat ../../heat.c)

enable_testing()
add_test(NAME heat COMMAND $<TARGET_FILE:Toroid::toroid> run --shape 2x2x2 $<TARGET_FILE:heat>)
