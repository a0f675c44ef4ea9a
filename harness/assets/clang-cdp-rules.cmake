# Before 4.5, CMake runs a device link of its own with options that CUDA 13 lacks.
set(CMAKE_CUDA_COMPILER_HAS_DEVICE_LINK_PHASE FALSE)
