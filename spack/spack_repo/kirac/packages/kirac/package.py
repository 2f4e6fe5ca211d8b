from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Kirac(CMakePackage, CudaPackage):
    """Solvers for the lattice-QCD Dirac equation, on Kokkos."""

    # There is no release to download yet: build a checkout with `spack dev-build kirac@main`.
    has_code = False

    license("BSD-3-Clause")

    version("main")

    variant("mpi", default=False, description="Split lattices among MPI ranks")
    variant("benchmarks", default=False, description="Build the benchmarks")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("cli11@2.1:", type="build")
    depends_on("random123", type="build")
    depends_on("libdeflate")
    depends_on("mpi", when="+mpi")
    depends_on("xsimd@13:", type="build", when="~cuda")
    depends_on("benchmark", when="+benchmarks")
    depends_on("googletest+gmock", type="test")
    depends_on("nlohmann-json", type="test")

    depends_on("kokkos@4.7: cxxstd=20")
    depends_on("kokkos-kernels@4.7:")
    depends_on("kokkos+openmp~cuda", when="~cuda")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda+wrapper cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    conflicts("+cuda cuda_arch=none", msg="name the GPU, such as cuda_arch=90 for an H100")

    def cmake_args(self) -> list[str]:
        return [
            self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx),
            self.define("KIRAC_BUILD_TESTS", self.run_tests),
            self.define_from_variant("KIRAC_BUILD_BENCHMARKS", "benchmarks"),
            self.define_from_variant("KIRAC_USE_MPI", "mpi"),
        ]
