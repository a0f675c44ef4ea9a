// DEFINE: %{clang} = %clang -### -c --target=x86_64-linux-gnu -nogpuinc -nogpulib %s
// RUN: %{clang} -fcuda-device-launch-api=plain 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %{clang} -fcuda-device-launch-api=v2 2>&1 | FileCheck %s --check-prefix=V2
// RUN: not %{clang} -fcuda-device-launch-api=v3 2>&1 | FileCheck %s --check-prefix=BAD

// PLAIN: "-fcuda-is-device" {{.*}} "-cuda-plain-device-launch"
// V2-NOT: "-cuda-plain-device-launch"
// BAD: error: unsupported argument 'v3' to option '-fcuda-device-launch-api='
