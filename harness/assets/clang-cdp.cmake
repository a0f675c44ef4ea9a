# Builds a CUDA project with this toolchain:
#   cmake --toolchain PREFIX/share/clang-cdp.cmake ...
get_filename_component(_cdp_prefix "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
set(CMAKE_CUDA_COMPILER "${_cdp_prefix}/bin/clang-nvcc")
# A target with both languages may be linked as C++, and the link step is where
# device code is linked.
set(CMAKE_CXX_COMPILER "${_cdp_prefix}/bin/clang++")
set(CMAKE_USER_MAKE_RULES_OVERRIDE_CUDA "${CMAKE_CURRENT_LIST_DIR}/clang-cdp-rules.cmake")
# For projects that look for the toolkit before they enable the language.
if(NOT DEFINED CUDAToolkit_ROOT)
  set(CUDAToolkit_ROOT "${_cdp_prefix}/cuda")
endif()
