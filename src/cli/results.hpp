#pragma once

// What `kirac solve` prints.

#include <kirac/physics/mesons.hpp>
#include <kirac/physics/propagator.hpp>

namespace kirac::cli {

struct Mesons {
  std::vector<Momentum> momenta;
  std::vector<MesonCorrelators> correlators;
};

void print_json(const SolveReport& failure);
void print_json(const Propagator& result, const Mesons& mesons);
void print_table(const Propagator& result, const Mesons& mesons);

} // namespace kirac::cli
