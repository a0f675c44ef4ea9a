// clang-nvcc takes the commands of a Makefile written for nvcc.
//@ revisions: one_command device_link library
//@[one_command] step: clang-nvcc -arch=sm_{sm} -rdc=true -lineinfo --use_fast_math -Xcompiler -Wall,-fPIC {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -lcudadevrt -o main
//@[device_link,library] step: clang-nvcc -gencode arch=compute_{sm},code=sm_{sm} -std c++17 -G -dc {parts}/ping.cu {parts}/pong.cu
//@[device_link] step: clang-nvcc -arch sm_{sm} -dlink ping.o pong.o -o device.o
//@[device_link] step: g++ {parts}/main.cpp ping.o pong.o device.o -L{toolkit}/lib64 -lcudadevrt -lcudart_static -o main
//@[library] step: clang-nvcc -lib ping.o pong.o -o libgame.a
//@[library] step: clang-nvcc {parts}/main.cpp -L. -lgame -o main
//@ run
