# The launch optimiser's device runtime, compiled by the clang that was just built.
include(GetClangResourceDir)
get_clang_resource_dir(build_dir PREFIX ${LLVM_LIBRARY_OUTPUT_INTDIR}/.. SUBDIR lib)
get_clang_resource_dir(install_dir SUBDIR lib)
set(bitcode ${build_dir}/cuda-launch-runtime.bc)
file(GLOB headers *.h)

add_custom_command(OUTPUT ${bitcode}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${build_dir}
  COMMAND clang @compile_flags.txt -c -emit-llvm Runtime.cu -o ${bitcode}
  DEPENDS clang compile_flags.txt Runtime.cu ${headers}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(cuda-launch-runtime ALL DEPENDS ${bitcode})
install(FILES ${bitcode} DESTINATION ${install_dir} COMPONENT clang)
