#pragma once

// The operators of docs/conventions.md, written plainly on host arrays with dense matrices. They share no code with
// the library.

#include <array>
#include <complex>
#include <functional>
#include <optional>
#include <vector>

namespace reference {

using Number = std::complex<double>;
using Array = std::vector<Number>;
using Position = std::array<int, 4>;

/// A square matrix.
class Matrix {
public:
  explicit Matrix(int size, Number diagonal = 0);
  Matrix(int size, const Number* entries);

  int size() const { return size_; }

  Number& operator()(int i, int j) { return entries_[i * size_ + j]; }

  Number operator()(int i, int j) const { return entries_[i * size_ + j]; }

  const Array& entries() const { return entries_; }

private:
  int size_;
  Array entries_;
};

Matrix operator+(Matrix a, const Matrix& b);
Matrix operator*(Number factor, Matrix a);
Matrix operator*(const Matrix& a, const Matrix& b);
Matrix adjoint(const Matrix& a);
Matrix inverse(Matrix a);
Matrix gamma(int mu);

/// a x + b y
Array combine(Number a, const Array& x, Number b, const Array& y);
Number dot(const Array& x, const Array& y);

/// Links with the axes (mu, t, z, y, x, row, column). Spinor arrays have (vector, t, z, y, x, spin, colour).
struct Gauge {
  Position extents;
  Array links;

  int volume() const { return extents[0] * extents[1] * extents[2] * extents[3]; }

  Position position(int site) const;
  int shifted(int site, int mu, int step) const;
  Matrix link(int site, int mu) const;
  void set_link(int site, int mu, const Matrix& u);

  /// The product along a path of steps (mu, +1 or -1).
  Matrix path(int site, const std::vector<std::pair<int, int>>& steps) const;
};

double plaquette(const Gauge& gauge);

Array hop(const Gauge& gauge, const std::array<Number, 4>& boundary, const Array& in, bool dagger = false);

/// The 12x12 clover matrix of one site.
Matrix clover(const Gauge& gauge, int site, double diagonal, double csw, std::optional<double> csw_t = std::nullopt);

/// Multiplies each site of each vector by `matrix(site)`.
Array multiply_sites(int volume, const std::function<Matrix(int)>& matrix, const Array& in);

/// A matrix in the fifth dimension, for chirality +1 and -1.
using SliceMatrices = std::array<Matrix, 2>;

/// same_s + shifted_s L
SliceMatrices bidiagonal(const Array& same, const Array& shifted, double mass);

Array multiply_slices(const SliceMatrices& matrices, const Array& in, bool dagger = false);

} // namespace reference
