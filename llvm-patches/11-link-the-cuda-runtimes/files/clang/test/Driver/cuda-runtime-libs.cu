// RUN: rm -rf %t && mkdir -p %t/bin %t/include %t/lib64 %t/nvvm/libdevice
// RUN: touch %t/nvvm/libdevice/libdevice.10.bc %t/lib64/libcudadevrt.a %t/a.o
// RUN: echo '#define CUDA_VERSION 13000' > %t/include/cuda.h
// DEFINE: %{clang} = %clang -### --target=x86_64-linux-gnu --cuda-path=%t -fgpu-rdc --offload-arch=sm_90
// RUN: %{clang} %s 2>&1 | FileCheck %s
// RUN: %{clang} --offload-link %t/a.o 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{clang} -nodefaultlibs %s 2>&1 | FileCheck %s --check-prefix=NONE

// CHECK: clang-linker-wrapper{{.*}} "--cuda-path=
// CHECK-SAME: "-L{{[^"]*}}lib64" "-lcudadevrt" {{.*}} "-lcudart_static"
// NONE-NOT: -lcuda
