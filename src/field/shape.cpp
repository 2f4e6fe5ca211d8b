#include <kirac/field/shape.hpp>

#include <kirac/core/error.hpp>

#include <limits>

namespace kirac {

const Shape& Shape::checked() const {
  if (lattice.communicator().size() > 1) {
    lattice.communicator().require_same("the shape of a field", join('(', *this, ')'));
  }
  require(ls >= 1 && ls <= max_inner_extent, "Ls must be between 1 and ", max_inner_extent, ", but is ", ls);
  require(columns >= 1 && columns <= max_inner_extent, "the number of columns must be between 1 and ", max_inner_extent,
          ", but is ", columns);
  require(ls == 1 || columns == 1, "a 5-d field has one column, but Ls is ", ls, " and columns is ", columns);
  require(lattice.order().packs_per_parity() <= std::numeric_limits<int>::max() / inner(), "the field (", *this,
          ") is too large: one parity holds at most 2^31 vectors");
  return *this;
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  out << shape.lattice;
  if (shape.ls != 1) {
    out << ", Ls " << shape.ls;
  }
  if (shape.columns != 1) {
    out << ", " << shape.columns << " columns";
  }
  if (shape.parity) {
    out << (shape.parity == Parity::even ? ", even sites" : ", odd sites");
  }
  return out;
}

void require_ls(int ls) {
  require(ls >= 2 && ls <= max_inner_extent, "Ls must be between 2 and ", max_inner_extent, ", but is ", ls);
}

void require_shape(const char* field, const Shape& actual, const Shape& expected) {
  require(actual == expected, field, " has the shape (", actual, "), but needs (", expected, ")");
}

} // namespace kirac
