# A Boost.Test case that links the model, and runs a function of its own on every rank.
cmake_minimum_required(VERSION 3.25)
project(RanksTest LANGUAGES C CXX)

find_package(Boost REQUIRED COMPONENTS unit_test_framework)
find_package(Toroid 0.1 REQUIRED)

add_executable(ring_test ring_test.cpp ../firmware/ring.c)
target_compile_features(ring_test PRIVATE cxx_std_20)
target_link_libraries(ring_test PRIVATE Toroid::model Boost::unit_test_framework)

enable_testing()
add_test(NAME ring COMMAND ring_test)
