#include "sonde/store/staged_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "sonde/core/error.h"
#include "sonde/store/copy_whole.h"

namespace sonde {
namespace {

namespace fs = std::filesystem;

int open_or_throw(const fs::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  return descriptor;
}

/// Returns a descriptor that holds the lock until it is closed, or -1 if another one holds it.
/// Where the file system has no locks, as on some clusters, everyone gets a descriptor.
int try_lock(const fs::path& path) {
  while (true) {
    const int descriptor = open_or_throw(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor);
      return -1;
    }
    // The last holder may have removed the file between our opening and locking it.
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || status.st_nlink > 0) {
      return descriptor;
    }
    close(descriptor);
  }
}

void put_on_disk(const fs::path& file) {
  const int descriptor = open_or_throw(file, O_WRONLY);
  const int failure = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (failure != 0) {
    throw std::system_error(failure, std::generic_category(), file);
  }
}

/// The bytes reach the disk before the name does, so a power cut leaves the old or the new file.
void replace(const fs::path& file, const fs::path& successor) {
  put_on_disk(successor);
  fs::rename(successor, file);
}

}  // namespace

fs::path hidden_beside(const fs::path& file, std::string_view purpose) {
  const fs::path real = fs::weakly_canonical(fs::absolute(file));
  return real.parent_path() / fmt::format(".{}.sonde-{}", real.filename().string(), purpose);
}

fs::path crash_log_beside(const fs::path& results) { return hidden_beside(results, "crashes"); }

StagedFile::StagedFile(const fs::path& file)
    : file_(fs::weakly_canonical(fs::absolute(file))),
      working_(hidden_beside(file_, "draft")),
      copy_(hidden_beside(file_, "copy")),
      lock_(hidden_beside(file_, "lock")) {
  if (!file_.has_filename() || (fs::exists(file_) && !fs::is_regular_file(file_))) {
    throw InputError({file}, "this is a folder or a device; name a file to write");
  }
  try {
    fs::create_directories(file_.parent_path());
    lock_descriptor_ = try_lock(lock_);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), file.string() + ": cannot write");
  }
  if (lock_descriptor_ < 0) {
    throw InputError({file}, "another run is writing this file");
  }
  remove_working_files();
}

StagedFile::~StagedFile() {
  remove_working_files();
  unlink(lock_.c_str());
  close(lock_descriptor_);
}

void StagedFile::publish_copy() const {
  copy_whole(working_, copy_);
  replace(file_, copy_);
}

void StagedFile::publish() const { replace(file_, working_); }

void StagedFile::sync() const { put_on_disk(working_); }

void StagedFile::withdraw() const { fs::remove(file_); }

void StagedFile::remove_working_files() const {
  unlink(working_.c_str());
  unlink(copy_.c_str());
}

}  // namespace sonde
