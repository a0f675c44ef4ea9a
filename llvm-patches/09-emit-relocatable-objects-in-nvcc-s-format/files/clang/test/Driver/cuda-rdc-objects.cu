// DEFINE: %{clang} = %clang -### -c --target=x86_64-linux-gnu -nogpuinc -nogpulib -fgpu-rdc --offload-arch=sm_60 %s
// RUN: %{clang} --cuda-include-ptx=sm_60 2>&1 | FileCheck %s
// RUN: %{clang} -foffload-lto 2>&1 | FileCheck %s --check-prefix=LTO

// CHECK: fatbinary{{.*}} "--create" "[[FATBIN:[^"]+]]" "--cmdline=--compile-only"
// CHECK-SAME: "--image3=kind=elf,sm=60,{{[^"]*}}" "--image3=kind=ptx,sm=60,
// CHECK: "-fcuda-include-gpubinary" "[[FATBIN]]"

// LTO-NOT: fatbinary
// LTO: "-fembed-offload-object=
