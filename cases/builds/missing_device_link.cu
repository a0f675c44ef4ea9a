// A link that cannot take the device code along fails; it does not drop the code.
//@ revisions: host_linker nvcc_with_lto missing_kernel
//@[host_linker,missing_kernel] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -c {parts}/ping.cu {parts}/pong.cu
//@[host_linker] step: g++ {parts}/main.cpp ping.o pong.o -L{toolkit}/lib64 -lcudart_static
//@[host_linker] fails: __cudaRegisterLinkedBinary
//@[nvcc_with_lto] cuda: 12..
//@[nvcc_with_lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto -c {parts}/ping.cu {parts}/pong.cu
//@[nvcc_with_lto] step: nvcc -w -arch=sm_{sm} {parts}/main.cpp ping.o pong.o
//@[nvcc_with_lto] fails: lto_object_needs_clang_to_link
//@[missing_kernel] step: clang++ {parts}/main.cpp ping.o
//@[missing_kernel] fails: Undefined reference to 'pong'
