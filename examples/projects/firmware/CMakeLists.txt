# A library that needs the firmware alone, and nothing of the model, for a kernel or a program to link.
cmake_minimum_required(VERSION 3.25)
project(Ring LANGUAGES C)

find_package(Toroid 0.1 REQUIRED)

add_library(ring STATIC ring.c)
target_link_libraries(ring PUBLIC Toroid::firmware)
