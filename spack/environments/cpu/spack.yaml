# Kirac for this machine's processor, with OpenMP.
spack:
  repos:
    kirac: ../../spack_repo/kirac
  specs:
  - kirac +openmp +mpi +benchmarks
  view: true
