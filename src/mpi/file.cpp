#include "mpi/calls.hpp"

namespace kirac::mpi {
namespace {

/// Makes a rank's slab its view of a file.
void set_view(MPI_File file, Slab slab) {
  // MPI lists every element of a subarray, so axes that the rank holds whole become part of the element.
  while (slab.axes.size() > 1 && slab.axes.back().count == slab.axes.back().length &&
         std::size_t{1} * slab.element_size * slab.axes.back().length <= most_bytes) {
    slab.element_size *= slab.axes.back().length;
    slab.axes.pop_back();
  }
  std::vector<int> lengths;
  std::vector<int> counts;
  std::vector<int> firsts;
  for (const SlabAxis& axis : slab.axes) {
    lengths.push_back(axis.length);
    counts.push_back(axis.count);
    firsts.push_back(axis.first);
  }
  MPI_Datatype element = MPI_DATATYPE_NULL;
  MPI_Datatype part = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(slab.element_size, MPI_BYTE, &element);
  MPI_Type_create_subarray(static_cast<int>(lengths.size()), lengths.data(), counts.data(), firsts.data(), MPI_ORDER_C,
                           element, &part);
  MPI_Type_commit(&part);
  const int code =
      MPI_File_set_view(file, static_cast<MPI_Offset>(slab.offset), MPI_BYTE, part, "native", MPI_INFO_NULL);
  MPI_Type_free(&part);
  MPI_Type_free(&element);
  check(code);
}

/// Reads and writes are independent. In its collective ones, Open MPI 4.1 reports success on a full disk.
class MpiFile final : public SharedFile {
public:
  MpiFile(MPI_Comm ranks, Communicator owner, const std::filesystem::path& path, Access access)
      : owner_(std::move(owner)) {
    const int mode = access == Access::read ? MPI_MODE_RDONLY : MPI_MODE_WRONLY;
    const int code = MPI_File_open(ranks, path.c_str(), mode, MPI_INFO_NULL, &file_);
    owner_.together([&] {
      require(code == MPI_SUCCESS || path.string().find(':') == std::string::npos,
              "this MPI takes the colon in its path for the end of a file system's name");
      check(code);
    });
  }

  MpiFile(const MpiFile&) = delete;
  MpiFile(MpiFile&&) = delete;
  MpiFile& operator=(const MpiFile&) = delete;
  MpiFile& operator=(MpiFile&&) = delete;

  ~MpiFile() override { MPI_File_close(&file_); }

  void select(const Slab& slab) {
    owner_.together([&] { set_view(file_, slab); });
  }

  void read(std::span<std::byte> bytes) override { transfer(bytes, MPI_File_read); }

  void write(std::span<const std::byte> bytes) override { transfer(bytes, MPI_File_write); }

  void sync() override {
    owner_.together([code = MPI_File_sync(file_)] { check(code); });
  }

private:
  template <class Byte, class Call>
  void transfer(std::span<Byte> bytes, const Call& call) {
    in_pieces(bytes, [&](Byte* data, int size) {
      MPI_Status status{};
      const int code = call(file_, data, size, MPI_BYTE, &status);
      owner_.together([&] {
        check(code);
        int moved = 0;
        check(MPI_Get_count(&status, MPI_BYTE, &moved));
        require(moved == size, "MPI-IO moved ", moved, " of ", size, " bytes");
      });
    });
  }

  Communicator owner_;
  MPI_File file_ = MPI_FILE_NULL;
};

} // namespace

std::unique_ptr<SharedFile> open_file(MPI_Comm ranks, const Communicator& owner, const std::filesystem::path& path,
                                      Access access, const Slab& slab) {
  auto file = std::make_unique<MpiFile>(ranks, owner, path, access);
  file->select(slab);
  return file;
}

} // namespace kirac::mpi
