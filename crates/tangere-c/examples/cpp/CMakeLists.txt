# cmake -B build -DCMAKE_PREFIX_PATH=/path/to/dist/c && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(pickups LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(tangere 0.1 REQUIRED)

add_executable(pickups pickups.cpp)
target_link_libraries(pickups PRIVATE tangere::tangere)

add_executable(pickups_static pickups.cpp)
target_link_libraries(pickups_static PRIVATE tangere::tangere_static)
