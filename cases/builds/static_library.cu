// All the device code is in static libraries.
//@ revisions: one two lto
//@[one,two] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -c {parts}/ping.cu {parts}/pong.cu
//@[lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto -c {parts}/ping.cu {parts}/pong.cu
//@[one,lto] step: ar rcs libgame.a ping.o pong.o
//@[one,lto] step: clang++ {parts}/main.cpp -L. -lgame -lgame -o main
//@[two] step: ar rcs libping.a ping.o
//@[two] step: ar rcs --thin libpong.a pong.o
//@[two] step: clang++ {parts}/main.cpp libpong.a libping.a -o main
//@ run
