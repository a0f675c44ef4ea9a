// Our objects link with nvcc's, by either driver, and each side launches the other's kernels.
//@ revisions: ping_by_nvcc pong_by_nvcc linked_by_nvcc prelinked lto
//@ cuda: 12..
//@[ping_by_nvcc,linked_by_nvcc,prelinked,lto] step: nvcc -w -arch=sm_{sm} -dc {parts}/ping.cu
//@[ping_by_nvcc,linked_by_nvcc,prelinked] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -c {parts}/pong.cu
//@[lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto -c {parts}/pong.cu
//@[pong_by_nvcc] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -c {parts}/ping.cu
//@[pong_by_nvcc] step: nvcc -w -arch=sm_{sm} -dc {parts}/pong.cu
//@[ping_by_nvcc,pong_by_nvcc,lto] step: clang++ {parts}/main.cpp ping.o pong.o -o main
//@[linked_by_nvcc] step: nvcc -w -arch=sm_{sm} {parts}/main.cpp ping.o pong.o -o main
//@[prelinked] step: nvcc -w -arch=sm_{sm} -dlink ping.o pong.o -o device.o
//@[prelinked] step: clang++ {parts}/main.cpp ping.o pong.o device.o -o main
//@ run
