// Prints the pion correlator of a Möbius propagator on the gauge file that the first argument names.

#include <kirac/kirac.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const kirac::Runtime runtime;
  try {
    const auto links = kirac::read_gauge(argc > 1 ? argv[1] : "field.nersc");
    const kirac::Mobius dirac(links, {.mass = 0.1, .m5 = 1.8, .ls = 8, .b = 1.5, .c = 0.5});
    const auto quark = kirac::propagator(dirac, kirac::point_source(links.lattice(), {0, 0, 0, 0}));
    for (const double value : kirac::pion_correlator(quark)) {
      if (links.lattice().communicator().rank() == 0) {
        std::cout << value << '\n';
      }
    }
  } catch (const kirac::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
