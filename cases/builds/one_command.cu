// Several files in one command: children in other files, and same-named static kernels.
//@ revisions: optimised debug device_lto host_lto both_lto old_driver
//@[optimised] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[debug] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -O0 -g {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[device_lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -foffload-lto {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[host_lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -flto {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[both_lto] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc -flto=thin -foffload-lto {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@[old_driver] step: clang++ -O2 -Werror --offload-arch=sm_{sm} -fgpu-rdc --no-offload-new-driver {parts}/ping.cu {parts}/pong.cu {parts}/main.cpp -o main
//@ run
