#pragma once

#include "support/reference.hpp"

#include <kirac/kirac.hpp>

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

namespace kirac::test {

using reference::Array;
using reference::combine;
using reference::Matrix;
using reference::Number;

using Precisions = testing::Types<Double, Single, Half>;

/// How far one operator may be from the reference, as `distance` measures it. A 16-bit value is off by up to 1.5e-5 of
/// the largest of its site, in the input, the matrix and the output.
template <Precision P>
inline constexpr double tolerance = std::same_as<P, Double>   ? 1e-13
                                    : std::same_as<P, Single> ? 2e-6
                                                              : 3e-4;

inline const Coord uneven{4, 6, 2, 8};

/// The largest difference between entries, relative to the root mean square of `expected`. NaN if any entry is.
double distance(const Array& actual, const Array& expected);

/// |b - product| / |b|
double relative_residual(const Array& b, const Array& product);

Array random_array(std::size_t size, unsigned seed);

/// An SU(3) matrix. A small `spread` keeps it near the identity.
Matrix random_su3(std::mt19937& random, double spread = 1e3);

reference::Gauge random_gauge(const Coord& extents, unsigned seed, double spread = 1e3);

GaugeField to_field(const reference::Gauge& gauge);

template <Precision P = Double>
SpinorField<P> to_field(const Shape& shape, const Array& values) {
  const SpinorField<Double> field(shape);
  from_host(field, values);
  return copy_as<P>(field);
}

template <Precision P = Double>
SpinorField<P> random_field(const Shape& shape, unsigned seed) {
  return to_field<P>(shape, random_array(12 * shape.on(std::nullopt).vectors(), seed));
}

template <Precision P>
Array values(const SpinorField<P>& field) {
  return to_host(copy_as<Double>(field));
}

/// The values of a stencil. The output starts as noise, so that a site that is not written shows.
template <Precision P>
Array values(const Stencil<P>& stencil) {
  const SpinorField<P> out(stencil.main.shape());
  fill_with_noise(out, 99);
  evaluate(out, stencil);
  return values(out);
}

template <Precision P>
Array values(const Product<P>& product) {
  return values(Stencil<P>(product));
}

/// Matches a callable that throws an `Error` with this in its message.
inline auto refuses(const std::string& cause) { return testing::ThrowsMessage<Error>(testing::HasSubstr(cause)); }

/// For `Pointwise`: the first number differs from the second by less than this share of it.
MATCHER_P(is_within_share, share, "") { return std::abs(std::get<0>(arg) / std::get<1>(arg) - 1) < share; }

/// A folder that lasts as long as this object.
class Folder {
public:
  Folder();
  Folder(const Folder&) = delete;
  Folder(Folder&&) = delete;
  Folder& operator=(const Folder&) = delete;
  Folder& operator=(Folder&&) = delete;
  ~Folder();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  std::vector<std::string> names() const;

private:
  std::filesystem::path path_;
};

std::string contents(const std::filesystem::path& path);
void save(const std::filesystem::path& path, const std::string& bytes);

} // namespace kirac::test
