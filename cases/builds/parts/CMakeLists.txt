cmake_minimum_required(VERSION 3.24)
project(rally LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(pong STATIC pong.cu)
set_target_properties(pong PROPERTIES CUDA_SEPARABLE_COMPILATION ON POSITION_INDEPENDENT_CODE ON)

add_library(game SHARED ping.cu)
set_target_properties(game PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_link_libraries(game PRIVATE pong)

add_executable(main main.cpp)
target_link_libraries(main PRIVATE game)

add_executable(mixed main.cpp ping.cu)
set_target_properties(mixed PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(mixed PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -lineinfo>)
target_link_libraries(mixed PRIVATE pong CUDA::cudart_static)
