// A program may hold code for several GPUs, or PTX that the driver links for a newer one.
//@ revisions: several ptx uneven disjoint
//@[several] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc --offload-arch=sm_75,sm_80 {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[ptx] step: clang++ -O2 -fgpu-rdc --offload-arch=sm_75 --cuda-include-ptx=sm_75 {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[uneven] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc --offload-arch=sm_75 -c {parts}/pong.cu
//@[uneven] step: ar rcs libpong.a pong.o
//@[uneven] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc {parts}/ping.cu {parts}/main.cpp libpong.a -Wl,--fatal-warnings -o main
//@[disjoint] step: clang++ -fgpu-rdc --offload-arch=sm_75 -c {parts}/ping.cu
//@[disjoint] step: clang++ -fgpu-rdc --offload-arch=sm_80 -c {parts}/pong.cu
//@[disjoint] step: clang++ {parts}/main.cpp ping.o pong.o
//@[disjoint] fails: 'ping.o' has no code for sm_80
//@[several,ptx,uneven] run
