from pathlib import Path

from spack.package import (
    Executable,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    license,
    run_after,
    variant,
    version,
    working_dir,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Kirac(CMakePackage, CudaPackage):
    """Solvers for the lattice-QCD Dirac equation, on Kokkos."""

    # The source is the git repository that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    test_requires_compiler = True

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("openmp", default=True, when="~cuda", description="Run on the CPU's threads")
    variant("mpi", default=False, description="Split lattices among MPI ranks")
    variant("shared", default=True, description="Build a shared library")
    variant("benchmarks", default=False, description="Build the benchmarks")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@4.4:", type="build")
    depends_on("cli11@2.1:", type="build")
    depends_on("random123", type="build")
    depends_on("xsimd@13:", type="build", when="~cuda")
    depends_on("libdeflate")
    depends_on("mpi@3:", when="+mpi")
    depends_on("benchmark@1.7:", when="+benchmarks")
    depends_on("googletest@1.12: +gmock", type="test")
    depends_on("nlohmann-json@3.11:", type="test")

    depends_on("kokkos@4.7: ~rocm~sycl cxxstd=20")
    depends_on("kokkos-kernels@4.7:")
    depends_on("kokkos+pic", when="+shared")
    depends_on("kokkos+openmp", when="+openmp")
    depends_on("kokkos~openmp", when="~openmp")
    depends_on("kokkos~cuda", when="~cuda")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda+wrapper cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    conflicts("+cuda cuda_arch=none", msg="name the GPU, such as cuda_arch=90 for an H100")
    conflicts("%gcc@:15", when="~cuda", msg="Kirac needs GCC 16 or later for a CPU")
    conflicts("%gcc@:11", when="+cuda", msg="Kirac needs GCC 12 or later as nvcc's host compiler")

    def cmake_args(self) -> list[str]:
        # KIRAC_SIMD_LANES follows the flags that Spack's compiler wrapper adds for the target.
        args = [
            self.define("KIRAC_BUILD_TESTS", self.run_tests),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("KIRAC_BUILD_BENCHMARKS", "benchmarks"),
            self.define_from_variant("KIRAC_USE_MPI", "mpi"),
        ]
        if self.spec.satisfies("+cuda"):
            # The recipe of Kokkos has `kokkos_cxx` for this, which fails if Kokkos is an external.
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["kokkos"].prefix.bin.nvcc_wrapper))
        return args

    @run_after("install")  # type: ignore[misc]
    def keep_examples(self) -> None:
        cache_extra_test_sources(self, ["examples"])

    def test_examples(self) -> None:
        """build the examples, and run them on a field that the kirac command generates"""
        tools = self.spec["cmake"].prefix.bin
        cmake = Executable(tools.cmake)
        with working_dir(self.test_suite.current_test_cache_dir.examples.build, create=True):
            cmake("..", self.define("Kirac_ROOT", self.prefix))
            cmake("--build", ".")
            Executable(tools.ctest)("--output-on-failure", "--no-tests=error")
