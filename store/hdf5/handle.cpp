#include "sonde/store/hdf5/handle.h"

#include <string>
#include <string_view>

namespace sonde::hdf5 {
namespace {

/// A failed system call is described with its buffers and offsets; users need only its message.
std::string_view without_details(std::string_view description) {
  constexpr std::string_view marker = "error message = '";
  const std::size_t at = description.find(marker);
  if (at == std::string_view::npos) {
    return description;
  }
  description.remove_prefix(at + marker.size());
  return description.substr(0, description.find('\''));
}

}  // namespace

void silence() {
  // The library's clean-up at exit crashes on a file that a full disk kept it from closing.
  [[maybe_unused]] static const herr_t once = H5dont_atexit();
  [[maybe_unused]] thread_local const herr_t each = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void fail() {
  std::string cause = "HDF5 gave no cause";
  const auto keep_first = [](unsigned /*depth*/, const H5E_error2_t* error, void* out) -> herr_t {
    *static_cast<std::string*>(out) = without_details(error->desc);
    return H5_ITER_STOP;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  H5Eclear2(H5E_DEFAULT);
  throw Error(cause);
}

Handle::~Handle() {
  if (id_ != H5I_INVALID_HID) {
    silence();
    H5Idec_ref(id_);
  }
}

Handle open_file(const std::filesystem::path& path, Access access) {
  silence();
  const Handle settings(H5Pcreate, H5P_FILE_ACCESS);
  // A published file never changes, and the working file has a lock of its own.
  call(H5Pset_file_locking, settings.id(), false, true);
  if (access == Access::read) {
    // HDF5 refuses to open a file twice in one process with one driver and two locking settings, so
    // with the usual driver h5py could not open a file that the Python package has open. This one,
    // told to log nothing, reads in the same way.
    call(H5Pset_fapl_log, settings.id(), nullptr, 0ULL, std::size_t{0});
    return Handle(H5Fopen, path.c_str(), H5F_ACC_RDONLY, settings);
  }
  // Later formats mark a file that is open for writing, and readers would refuse a copy of it.
  call(H5Pset_libver_bounds, settings.id(), H5F_LIBVER_V18, H5F_LIBVER_V18);
  // Columns are written a chunk at a time, so a chunk cache would only hold memory.
  call(H5Pset_cache, settings.id(), 0, 0U, 0U, 1.0);
  if (access == Access::append) {
    return Handle(H5Fopen, path.c_str(), H5F_ACC_RDWR, settings);
  }
  return Handle(H5Fcreate, path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, settings);
}

Handle text_type(std::size_t width) {
  Handle type(H5Tcopy, H5T_C_S1);
  call(H5Tset_size, type.id(), width);
  call(H5Tset_cset, type.id(), H5T_CSET_UTF8);
  if (width != H5T_VARIABLE) {
    call(H5Tset_strpad, type.id(), H5T_STR_NULLPAD);
  }
  return type;
}

Handle list_space(hsize_t size) { return Handle(H5Screate_simple, 1, &size, nullptr); }

}  // namespace sonde::hdf5
