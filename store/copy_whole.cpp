#include "sonde/store/copy_whole.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sonde {

void copy_whole(const std::filesystem::path& from, const std::filesystem::path& to) {
  constexpr std::size_t bytes_at_once = 1 << 30;
  const int source = open(from.c_str(), O_RDONLY | O_CLOEXEC);
  const int target =
      source < 0 ? -1 : open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  int failure = target < 0 ? errno : 0;
  for (ssize_t sent = 1; failure == 0 && sent != 0;) {
    sent = sendfile(target, source, nullptr, bytes_at_once);
    failure = sent < 0 && errno != EINTR ? errno : 0;
  }
  close(source);
  if (close(target) != 0 && failure == 0) {
    failure = errno;
  }
  if (failure != 0) {
    throw std::system_error(failure, std::generic_category(), to);
  }
  std::filesystem::permissions(to, std::filesystem::status(from).permissions());
}

}  // namespace sonde
