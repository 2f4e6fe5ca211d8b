// Takes the place of src/mpi/ in a build without MPI.

#include <kirac/core/communicator.hpp>
#include <kirac/core/runtime.hpp>

namespace kirac {

Communicator::Communicator() = default;

MpiScope::MpiScope() = default;

MpiScope::~MpiScope() = default;

} // namespace kirac
