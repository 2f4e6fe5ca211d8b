#include "results.hpp"

#include <kirac/physics/correlators.hpp>

#include "json.hpp"

namespace kirac::cli {
namespace {

std::string scientific(double value, int decimals) { return join(std::scientific, std::setprecision(decimals), value); }

std::string fixed(double value, int decimals) { return join(std::fixed, std::setprecision(decimals), value); }

JsonObject to_json(const Momentum& momentum, int channel, const std::vector<std::complex<double>>& correlator) {
  std::vector<double> re;
  std::vector<double> im;
  for (const std::complex<double> value : correlator) {
    re.push_back(value.real());
    im.push_back(value.imag());
  }
  return JsonObject()
      .add("channel", channel)
      .add("gamma", channel_name(channel))
      .add("momentum", std::vector(momentum.begin(), momentum.end()))
      .add("re", re)
      .add("im", im);
}

JsonObject to_json(const SolveReport& report) {
  return JsonObject()
      .add("converged", report.converged)
      .add("true_residual", report.worst_residual())
      .add("iterations", report.iterations)
      .add("solve_seconds", report.seconds)
      .add("solver", name(report.method))
      .add("inner", name(report.inner));
}

void print_summary(const SolveReport& report) {
  std::cout << "solver         " << name(report.method) << ", inner precision " << name(report.inner)
            << "\niterations    ";
  for (const int iterations : report.iterations) {
    std::cout << ' ' << iterations;
  }
  std::cout << "\ntrue residual  " << scientific(report.worst_residual(), 2) << "\nsolve time     "
            << fixed(report.seconds, 3) << " s\n\n";
}

void print_mesons(const Mesons& mesons) {
  for (std::size_t k = 0; k < mesons.momenta.size(); ++k) {
    for (int channel = 0; channel < meson_channels; ++channel) {
      std::cout << "\nmeson " << channel << " (" << channel_name(channel) << ") at momentum "
                << listed(mesons.momenta[k]) << '\n';
      int t = 0;
      for (const std::complex<double> value : mesons.correlators[k].at(channel)) {
        std::cout << std::setw(4) << t++ << std::setw(18) << scientific(value.real(), 9) << std::setw(18)
                  << scientific(value.imag(), 9) << '\n';
      }
    }
  }
}

} // namespace

void print_json(const SolveReport& failure) { to_json(failure).print(); }

void print_json(const Propagator& result, const Mesons& mesons) {
  JsonObject json = to_json(result.report);
  const std::vector<double> pion = pion_correlator(result);
  json.add("pion", pion).add("effective_mass", effective_mass(pion));
  if (result.midpoint) {
    const std::vector<double> midpoint = midpoint_correlator(result);
    json.add("midpoint", midpoint).add("residual_mass", residual_mass(midpoint, pion));
  }
  std::vector<JsonObject> channels;
  for (std::size_t k = 0; k < mesons.momenta.size(); ++k) {
    for (int channel = 0; channel < meson_channels; ++channel) {
      channels.push_back(to_json(mesons.momenta[k], channel, mesons.correlators[k].at(channel)));
    }
  }
  (channels.empty() ? json : json.add("mesons", channels)).print();
}

void print_table(const Propagator& result, const Mesons& mesons) {
  print_summary(result.report);
  const std::vector<double> pion = pion_correlator(result);
  const std::vector<double> mass = effective_mass(pion);
  const std::vector<double> midpoint = result.midpoint ? midpoint_correlator(result) : std::vector<double>();
  const auto columns = [](const std::string& first, const std::string& second) {
    return join(std::setw(18), first, std::setw(16), second);
  };
  std::cout << "   t" << columns("pion", "effective mass") << (result.midpoint ? columns("J5q", "residual mass") : "")
            << '\n';
  for (std::size_t t = 0; t < pion.size(); ++t) {
    std::cout << std::setw(4) << t << columns(scientific(pion[t], 9), std::isfinite(mass[t]) ? fixed(mass[t], 6) : "-")
              << (result.midpoint ? columns(scientific(midpoint[t], 9), scientific(midpoint[t] / pion[t], 6)) : "")
              << '\n';
  }
  print_mesons(mesons);
}

} // namespace kirac::cli
