#include "c_api/calls.hpp"

#include <kirac/solver/report.hpp>

namespace kirac::c_api {
namespace {

/// It has a fixed size, so that a lack of memory can be reported too.
thread_local std::array<char, 2048> last_message{};

kirac_status note(kirac_status status, std::string_view message) noexcept {
  last_message.at(message.copy(last_message.data(), last_message.size() - 1)) = '\0';
  return status;
}

Communicator communicator_of(const kirac_ranks& ranks) {
#ifdef KIRAC_USE_MPI
  return ranks.communicator != nullptr ? Communicator(*static_cast<const MPI_Comm*>(ranks.communicator))
                                       : Communicator();
#else
  require(ranks.communicator == nullptr, "a communicator was given, but this Kirac is built without MPI");
  return {};
#endif
}

Coord to_coord(const int* numbers) { return {numbers[0], numbers[1], numbers[2], numbers[3]}; }

Lattice make_lattice(const int* extents, const kirac_ranks& from) {
  Ranks ranks{communicator_of(from)};
  if (to_coord(from.grid) != Coord{}) {
    ranks.grid = to_coord(from.grid);
  }
  if (from.place != nullptr) {
    ranks.place = [&](int rank) {
      std::array<int, 4> at{};
      from.place(rank, at.data(), from.context);
      return to_coord(at.data());
    };
  }
  ranks.communicator.together([&] { given("extents", extents); });
  return Lattice(to_coord(extents), ranks);
}

} // namespace

kirac_status guarded(const std::function<void()>& work) noexcept {
  try {
    require(!Kokkos::is_finalized(), "Kokkos has been finalised, and cannot start again");
    work();
    return KIRAC_SUCCESS;
  } catch (const SolveError& error) {
    return note(KIRAC_NOT_CONVERGED, error.what());
  } catch (const std::exception& error) {
    return note(KIRAC_ERROR, error.what());
  } catch (...) {
    return note(KIRAC_ERROR, "an exception of unknown type");
  }
}

} // namespace kirac::c_api

using namespace kirac::c_api;

const char* kirac_error_message() { return last_message.data(); }

kirac_status kirac_runtime_create(kirac_runtime** runtime) {
  return create(runtime, [] {
    // Kokkos runs once in a process, so all handles share one runtime.
    static std::weak_ptr<const kirac::Runtime> running;
    const kirac_runtime handle{running.expired() ? std::make_shared<const kirac::Runtime>() : running.lock()};
    running = handle.shared;
    return handle;
  });
}

void kirac_runtime_destroy(kirac_runtime* runtime) { delete runtime; }

kirac_status kirac_lattice_create(kirac_lattice** lattice, const kirac_runtime* runtime, const int extents[4],
                                  const kirac_ranks* ranks) {
  return create(lattice, [&] {
    return kirac_lattice{given("runtime", runtime), make_lattice(extents, ranks != nullptr ? *ranks : kirac_ranks{})};
  });
}

void kirac_lattice_destroy(kirac_lattice* lattice) { destroy(lattice); }

kirac_status kirac_lattice_box(const kirac_lattice* lattice, int origin[4], int extents[4]) {
  return guarded([&] {
    const kirac::Box box = given("lattice", lattice).lattice.box();
    given("origin", origin);
    given("extents", extents);
    for (int mu = 0; mu < 4; ++mu) {
      origin[mu] = box.origin[mu];
      extents[mu] = box.extents[mu];
    }
  });
}
