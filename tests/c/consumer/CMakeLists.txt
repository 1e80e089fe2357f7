cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(pqhybrid 0.1 REQUIRED)

add_executable(with_shared main.c)
target_link_libraries(with_shared PRIVATE pqhybrid::pqhybrid)

add_executable(with_static main.c)
target_link_libraries(with_static PRIVATE pqhybrid::static)
