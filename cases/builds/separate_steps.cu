// A link step finds the device code and the toolkit, with or without the compile step's options.
//@ revisions: bare same_options lto half_lto partial
//@[bare,same_options,partial] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -c {parts}/ping.cu {parts}/pong.cu
//@[lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto -c {parts}/ping.cu {parts}/pong.cu
//@[half_lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto -c {parts}/ping.cu
//@[half_lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -c {parts}/pong.cu
//@ step: g++ -c {parts}/main.cpp
//@[bare,lto,half_lto] step: clang++ -Werror main.o ping.o pong.o -o main
//@[same_options] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc main.o ping.o pong.o -o main
//@[partial] step: clang++ -r ping.o pong.o -o both.o
//@[partial] step: clang++ main.o both.o -o main
//@ run
