// UNSUPPORTED: system-windows
// RUN: rm -rf %t && mkdir %t && ln -s %clang %t/clang-nvcc
// DEFINE: %{nvcc} = %t/clang-nvcc -### --target=x86_64-linux-gnu -nogpuinc -nogpulib --no-cuda-version-check %s

// RUN: %{nvcc} -dc -O1 -arch sm_80 -Xcompiler -DA,-DB --extended-lambda 2>&1 | FileCheck %s
// CHECK: "-O3" {{.*}} "-target-cpu" "sm_80" {{.*}} "-fgpu-rdc"
// CHECK: ptxas{{.*}} "-O3"
// CHECK: fatbinary{{.*}} "--image3=kind=ptx,sm=80,
// CHECK: "-O1" {{.*}} "-D" "A" "-D" "B"

// RUN: %{nvcc} -c -gencode arch=compute_70,code=sm_70 \
// RUN:   '--generate-code=arch=compute_90,code=[sm_90,compute_90]' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GENCODE --implicit-check-not=kind=ptx,sm=70
// RUN: %{nvcc} -c -gencode arch=compute_70,code=sm_70 \
// RUN:   -gencode 'arch=compute_90,code="sm_90,compute_90"' 2>&1 | FileCheck %s --check-prefix=GENCODE
// GENCODE: kind=elf,sm=70,{{[^ ]*}} "--image3=kind=elf,sm=90,{{[^ ]*}} "--image3=kind=ptx,sm=90,

// RUN: touch %t/a.cpp && %{nvcc} -c %t/a.cpp -x cu 2>&1 | FileCheck %s --check-prefix=LANGUAGE
// LANGUAGE: "-x" "cuda" "{{.*}}a.cpp"

// RUN: %{nvcc} -c -Xcompiler '"-ffast-math"' -Werror reorder,all-warnings '-DA=1,B=x\,y,C(a,b)=a b' \
// RUN:   -I=one,two -isystem=three 2>&1 | FileCheck %s --check-prefix=LISTS
// LISTS: "-fcuda-is-device"
// LISTS-NOT: "-ffast-math"
// LISTS-SAME: "-D" "A=1" "-D" "B=x,y" "-D" "C(a,b)=a b" "-I" "one" "-I" "two"
// LISTS-NOT: "-ffast-math"
// LISTS: ptxas
// LISTS: "-ffast-math" {{.*}} "-isystem" "three" {{.*}} "-Werror=reorder" "-Werror"

// RUN: %{nvcc} -ptx -Xarch_device -O1 2>&1 | FileCheck %s --check-prefix=PTX
// PTX: "-O1" {{.*}} "-o" "clang-nvcc.ptx"

// RUN: %{nvcc} -G -lineinfo -Xptxas '' -Xlinker= '-DX=1<<2,Y' -Xcompiler ',"-fPIC","-Wall -Wshadow"' \
// RUN:   -Xcompiler '-Wl\,-z\,now,-Wextra' -Xcompiler '-Wl,-z,relro -Wundef' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUOTED --implicit-check-not=line-tables-only
// QUOTED: "-D" "X=1<<2" "-D" "Y" {{.*}} "-Wall" "-Wshadow" "-Wextra" "-Wundef"
// QUOTED: "-z" "now" "-z" "relro"

// RUN: not %{nvcc} -c -odir there 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: {{.*}} '--output-directory=there'
