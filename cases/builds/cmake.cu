// A CMake project written for nvcc builds with our toolchain file.
//@ cuda: 13..
//@ step: cmake -S {parts} -B . --toolchain {prefix}/share/clang-cdp.cmake -DCMAKE_CUDA_ARCHITECTURES={sm}
//@ step: cmake --build .
//@ run
