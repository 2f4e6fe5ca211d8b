#pragma once

// What the functions of kirac.h have in common.

#include <kirac.h>
#include <kirac/core/runtime.hpp>
#include <kirac/field/host_layout.hpp>

// Every handle holds the runtime as its first member, which therefore outlasts all fields.
// NOLINTBEGIN(readability-identifier-naming)

struct kirac_runtime {
  std::shared_ptr<const kirac::Runtime> shared;
};

struct kirac_lattice {
  kirac_runtime runtime;
  kirac::Lattice lattice;
};

struct kirac_links {
  kirac_runtime runtime;
  kirac::GaugeField field;
};

// NOLINTEND(readability-identifier-naming)

namespace kirac::c_api {

/// Turns what `work` throws into a status and a message.
kirac_status guarded(const std::function<void()>& work) noexcept;

template <class Value>
Value& given(const char* name, Value* pointer) {
  require(pointer != nullptr, name, " is null");
  return *pointer;
}

/// Sets `*handle` to a new copy of what `make` returns.
template <class Handle, class Make>
kirac_status create(Handle** handle, const Make& make) {
  return guarded([&] {
    Handle*& result = given("the address for the new handle", handle);
    result = new Handle(make());
  });
}

/// Kokkos would end the process if a View were freed after the host has finalised it.
template <class Handle>
void destroy(Handle* handle) {
  if (!Kokkos::is_finalized()) {
    delete handle;
  }
}

/// The enumerator with this number, up to `last`.
template <class Enum>
Enum choice(const char* name, int value, Enum last) {
  require(value >= 0 && value <= static_cast<int>(last), name, " must be between 0 and ", static_cast<int>(last),
          ", but is ", value);
  return static_cast<Enum>(value);
}

inline Width to_width(const char* name, int precision) {
  return std::array{Width::full, Width::single, Width::half}.at(choice<int>(name, precision, KIRAC_HALF));
}

/// A caller's data, as the C++ interface takes them.
template <class Void>
struct Described {
  Arrays<Void> arrays{Width::full, {}};
  Layout layout;
};

/// Collective. The layout's factor is multiplied by `factor`.
template <class Void>
Described<Void> describe(const Communicator& ranks, const char* name, Void* data, const kirac_layout* layout,
                         double factor = 1);

} // namespace kirac::c_api
