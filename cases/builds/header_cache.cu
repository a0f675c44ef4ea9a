// The options that could change CUDA's precompiled headers take effect, from a warm cache too.
//@ revisions: macro standard include shadow
//@ step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc -c {case}
//@[macro] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc {case} -o main -DMACRO -DCUDA_API_PER_THREAD_DEFAULT_STREAM
//@[standard] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc {case} -o main -DSTANDARD -std=c++20
//@[include] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc {case} -o main -DINCLUDE -include {parts}/forced.h
//@[shadow] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc {case} -o main -DSHADOW -I{parts}/shadow
//@ cuda: 12..
//@ link

#if defined(MACRO) != defined(__CUDART_API_PER_THREAD_DEFAULT_STREAM)
#error the headers did not see -D
#elif defined(STANDARD) != defined(__cpp_lib_interpolate)
#error the headers did not see -std
#elif defined(SHADOW) != defined(SHADOWED)
#error the headers did not see -I
#elif defined(INCLUDE)
static_assert(forcedShape.x == 3);
#endif

__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }

int main() { parent<<<1, 1>>>(); }
