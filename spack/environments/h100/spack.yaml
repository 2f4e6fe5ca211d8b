# Kirac for NVIDIA H100s, with versions of Kokkos and CUDA that are known to work and an MPI that reads GPU memory.
spack:
  repos:
    kirac: ../../spack_repo/kirac
  specs:
  - kirac +cuda cuda_arch=90 +mpi +benchmarks ^kokkos@4.7.01 ^cuda@13.0 ^openmpi +cuda cuda_arch=90
  view: true
