#include "support/reference.hpp"

#include <algorithm>

namespace reference {

Matrix::Matrix(int size, Number diagonal) : size_(size), entries_(static_cast<std::size_t>(size) * size) {
  for (int i = 0; i < size; ++i) {
    (*this)(i, i) = diagonal;
  }
}

Matrix::Matrix(int size, const Number* entries) : Matrix(size) {
  std::copy_n(entries, entries_.size(), entries_.begin());
}

Matrix operator+(Matrix a, const Matrix& b) {
  for (int k = 0; k < a.size() * a.size(); ++k) {
    a(0, k) += b(0, k);
  }
  return a;
}

Matrix operator*(Number factor, Matrix a) {
  for (int k = 0; k < a.size() * a.size(); ++k) {
    a(0, k) *= factor;
  }
  return a;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product(a.size());
  for (int i = 0; i < a.size(); ++i) {
    for (int j = 0; j < a.size(); ++j) {
      for (int k = 0; k < a.size(); ++k) {
        product(i, j) += a(i, k) * b(k, j);
      }
    }
  }
  return product;
}

Matrix adjoint(const Matrix& a) {
  Matrix result(a.size());
  for (int i = 0; i < a.size(); ++i) {
    for (int j = 0; j < a.size(); ++j) {
      result(i, j) = std::conj(a(j, i));
    }
  }
  return result;
}

Matrix inverse(Matrix a) {
  const int n = a.size();
  Matrix result(n, 1);
  for (int column = 0; column < n; ++column) {
    int pivot = column;
    for (int i = column; i < n; ++i) {
      pivot = std::abs(a(i, column)) > std::abs(a(pivot, column)) ? i : pivot;
    }
    const Number scale = 1.0 / a(pivot, column);
    for (Matrix* m : {&result, &a}) {
      for (int j = 0; j < n; ++j) {
        std::swap((*m)(pivot, j), (*m)(column, j));
        (*m)(column, j) *= scale;
      }
    }
    for (int i = 0; i < n; ++i) {
      const Number factor = i == column ? 0 : a(i, column);
      for (int j = 0; j < n; ++j) {
        a(i, j) -= factor * a(column, j);
        result(i, j) -= factor * result(column, j);
      }
    }
  }
  return result;
}

Matrix gamma(int mu) {
  const Number i(0, 1);
  const std::array<Array, 4> all{
      Array{0, 0, 0, i, 0, 0, i, 0, 0, -i, 0, 0, -i, 0, 0, 0}, Array{0, 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0},
      Array{0, 0, i, 0, 0, 0, 0, -i, -i, 0, 0, 0, 0, i, 0, 0}, Array{0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0}};
  return {4, all.at(mu).data()};
}

Array combine(Number a, const Array& x, Number b, const Array& y) {
  Array result(x.size());
  std::ranges::transform(x, y, result.begin(), [=](Number u, Number v) { return a * u + b * v; });
  return result;
}

Number dot(const Array& x, const Array& y) {
  std::complex<long double> sum = 0;
  for (std::size_t k = 0; k < x.size(); ++k) {
    sum += std::conj(x[k]) * y.at(k);
  }
  return static_cast<Number>(sum);
}

Position Gauge::position(int site) const {
  Position at{};
  for (int mu = 0; mu < 4; ++mu) {
    at[mu] = site % extents[mu];
    site /= extents[mu];
  }
  return at;
}

int Gauge::shifted(int site, int mu, int step) const {
  Position at = position(site);
  at[mu] = (at[mu] + step + extents[mu]) % extents[mu];
  return at[0] + extents[0] * (at[1] + extents[1] * (at[2] + extents[2] * at[3]));
}

Matrix Gauge::link(int site, int mu) const { return {3, &links[std::size_t{9} * (mu * volume() + site)]}; }

void Gauge::set_link(int site, int mu, const Matrix& u) {
  std::ranges::copy(u.entries(), &links[std::size_t{9} * (mu * volume() + site)]);
}

Matrix Gauge::path(int site, const std::vector<std::pair<int, int>>& steps) const {
  Matrix product(3, 1);
  for (const auto& [mu, step] : steps) {
    const int next = shifted(site, mu, step);
    product = product * (step > 0 ? link(site, mu) : adjoint(link(next, mu)));
    site = next;
  }
  return product;
}

double plaquette(const Gauge& gauge) {
  double sum = 0;
  for (int site = 0; site < gauge.volume(); ++site) {
    for (int mu = 0; mu < 4; ++mu) {
      for (int nu = mu + 1; nu < 4; ++nu) {
        const Matrix loop = gauge.path(site, {{mu, 1}, {nu, 1}, {mu, -1}, {nu, -1}});
        sum += (loop(0, 0) + loop(1, 1) + loop(2, 2)).real();
      }
    }
  }
  return sum / (18.0 * gauge.volume());
}

namespace {

Matrix kronecker(const Matrix& spin, const Matrix& colour) {
  Matrix product(12);
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < 12; ++j) {
      product(i, j) = spin(i / 3, j / 3) * colour(i % 3, j % 3);
    }
  }
  return product;
}

/// out(to) += m in(from), in every vector.
void add_product(Array& out, int to, const Matrix& m, const Array& in, int from, int volume) {
  for (int start = 0; start < std::ssize(in); start += 12 * volume) {
    for (int i = 0; i < 12; ++i) {
      for (int j = 0; j < 12; ++j) {
        out[start + 12 * to + i] += m(i, j) * in[start + 12 * from + j];
      }
    }
  }
}

} // namespace

Array hop(const Gauge& gauge, const std::array<Number, 4>& boundary, const Array& in, bool dagger) {
  Array out(in.size());
  for (int mu = 0; mu < 4; ++mu) {
    const Matrix forward = -0.5 * (Matrix(4, 1) + (dagger ? 1.0 : -1.0) * gamma(mu));
    const Matrix backward = -0.5 * (Matrix(4, 1) + (dagger ? -1.0 : 1.0) * gamma(mu));
    for (int site = 0; site < gauge.volume(); ++site) {
      const int next = gauge.shifted(site, mu, 1);
      const Matrix u = (gauge.position(next)[mu] == 0 ? boundary.at(mu) : 1) * gauge.link(site, mu);
      add_product(out, site, kronecker(forward, u), in, next, gauge.volume());
      add_product(out, next, kronecker(backward, adjoint(u)), in, site, gauge.volume());
    }
  }
  return out;
}

Matrix clover(const Gauge& gauge, int site, double diagonal, double csw, std::optional<double> csw_t) {
  Matrix term(12, diagonal);
  for (int mu = 0; mu < 4; ++mu) {
    for (int nu = mu + 1; nu < 4; ++nu) {
      const Matrix q = gauge.path(site, {{mu, 1}, {nu, 1}, {mu, -1}, {nu, -1}}) +
                       gauge.path(site, {{nu, 1}, {mu, -1}, {nu, -1}, {mu, 1}}) +
                       gauge.path(site, {{mu, -1}, {nu, -1}, {mu, 1}, {nu, 1}}) +
                       gauge.path(site, {{nu, -1}, {mu, 1}, {nu, 1}, {mu, -1}});
      term = term + (-(nu == 3 ? csw_t.value_or(csw) : csw) / 2) *
                        kronecker(gamma(mu) * gamma(nu), 0.125 * (q + -1.0 * adjoint(q)));
    }
  }
  return term;
}

Array multiply_sites(int volume, const std::function<Matrix(int)>& matrix, const Array& in) {
  Array out(in.size());
  for (int site = 0; site < volume; ++site) {
    add_product(out, site, matrix(site), in, site, volume);
  }
  return out;
}

SliceMatrices bidiagonal(const Array& same, const Array& shifted, double mass) {
  const int ls = static_cast<int>(same.size());
  SliceMatrices matrices{Matrix(ls), Matrix(ls)};
  for (int s = 0; s < ls; ++s) {
    matrices[0](s, s) = matrices[1](s, s) = same[s];
    matrices[0](s, (s + ls - 1) % ls) += shifted[s] * (s == 0 ? -mass : 1);
    matrices[1](s, (s + 1) % ls) += shifted[s] * (s == ls - 1 ? -mass : 1);
  }
  return matrices;
}

Array multiply_slices(const SliceMatrices& matrices, const Array& in, bool dagger) {
  const int ls = matrices[0].size();
  const std::size_t slice = in.size() / ls;
  Array out(in.size());
  for (std::size_t k = 0; k < slice; ++k) {
    const Matrix& m = matrices.at(k % 12 / 6);
    for (int s = 0; s < ls; ++s) {
      for (int r = 0; r < ls; ++r) {
        out[s * slice + k] += (dagger ? std::conj(m(r, s)) : m(s, r)) * in[r * slice + k];
      }
    }
  }
  return out;
}

} // namespace reference
