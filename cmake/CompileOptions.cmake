# The options with which Kirac's own targets are compiled. None of them reaches a consumer.
function(kirac_set_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  # MPI_CXX_SKIP_MPICXX would take MPI's C++ bindings from a parent project too.
  target_compile_definitions(${target} PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
  if(Kokkos_ENABLE_CUDA)
    target_compile_options(${target} PRIVATE $<$<BOOL:${KIRAC_WARNINGS_AS_ERRORS}>:-Werror=all-warnings>)
  else()
    # ISO mode would otherwise keep multiplications and additions apart.
    target_compile_options(${target} PRIVATE -Wshadow -ffp-contract=fast -fno-math-errno
                                             $<$<BOOL:${KIRAC_WARNINGS_AS_ERRORS}>:-Werror>)
    # The clones that this pass makes of a kernel's lambdas escape `flatten`, which halves the kernel's speed.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-sra>)
  endif()
endfunction()

# Has a target of many sources parse the given headers once. nvcc cannot precompile headers.
function(kirac_precompile target)
  if(NOT Kokkos_ENABLE_CUDA)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()
