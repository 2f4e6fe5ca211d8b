# kirac_require(PACKAGE TARGET target [VERSION minimum] [COMPONENTS ...] DEBIAN command SPACK spec [WITHOUT option])
#
# Finds a package that must define `target`, or stops with the ways to get it or to do without it. The version is
# compared here, because Kokkos and xsimd accept only requests for their own major version.
macro(kirac_require package)
  cmake_parse_arguments(need "" "TARGET;VERSION;DEBIAN;SPACK;WITHOUT" COMPONENTS ${ARGN})
  find_package(${package} QUIET COMPONENTS ${need_COMPONENTS})
  string(JOIN _ need_found ${package} ${need_COMPONENTS} VERSION)
  set(need_problem "")
  if(NOT TARGET ${need_TARGET})
    set(need_problem "Kirac needs ${package}, but did not find ${need_TARGET}.")
  elseif(need_VERSION AND "${${need_found}}" VERSION_LESS "${need_VERSION}")
    set(need_problem "Kirac needs ${package} ${need_VERSION} or later, but found version '${${need_found}}'.")
  endif()
  if(need_problem)
    if(need_WITHOUT)
      set(need_WITHOUT "  To do without it: ${need_WITHOUT}\n")
    endif()
    message(FATAL_ERROR "${need_problem}\n"
                        "  On Debian: ${need_DEBIAN}\n"
                        "  With Spack: spack install ${need_SPACK}\n"
                        "  If it is installed: add its prefix to CMAKE_PREFIX_PATH, and configure in a new folder\n"
                        "${need_WITHOUT}")
  endif()
endmacro()
