#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sonde/campaign/crash_log.h"
#include "sonde/campaign/study.h"

// What ranks say to each other. Each of the others greets rank 0 once, and then gets directives and
// sends reports until it is dismissed.

namespace sonde::mpi {

/// How long a rank sleeps when nothing has come.
inline constexpr std::chrono::milliseconds poll_pause{2};

struct Greeting {
  std::string
      build;  ///< The SHA-256 of libsonde. It comes first, as another build may differ after.
  std::string refusal;  ///< Why the rank has no study, if it has none.
  std::string host;
  std::string cpus;  ///< The same for ranks that may use the same CPUs of their hosts.
  std::size_t cores = 0;
  std::size_t threads = 0;  ///< 0 unless the user chose.
  std::string study;        ///< These are as in Header.
  std::uint64_t seed = 0;
  std::uint64_t trials = 0;
  std::vector<std::string> input_names;
  std::vector<std::string> input_sha256;
};

[[nodiscard]] Greeting greeting_of(const Study& study, std::size_t threads);

struct Directive {
  enum class Kind {
    prepare,  ///< Use `threads`, and take `crashes` as known.
    play,     ///< Missions `first` up to but not including `end`.
    leave,    ///< Together with all others, who are idle.
    abandon,  ///< Exit without waiting for anyone.
  };
  Kind kind = Kind::play;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::size_t threads = 0;
  Crashes crashes;
};

struct PlayedMission {
  std::uint64_t mission = 0;
  std::string trial;  ///< Packed.
};

/// What has happened on a rank since its last report.
struct Report {
  std::vector<PlayedMission> played;
  Crashes crashes;
  std::string failure;
  bool interrupted = false;

  [[nodiscard]] bool empty() const {
    return played.empty() && crashes.empty() && failure.empty() && !interrupted;
  }
};

/// Defined for Greeting, Directive, Report and Trial. The bytes mean something only to the same
/// build.
template <class T>
[[nodiscard]] std::string pack(const T& value);

/// Throws std::runtime_error if the bytes run out.
template <class T>
[[nodiscard]] T unpack(std::string_view bytes);

/// The SHA-256 of this libsonde.
[[nodiscard]] const std::string& own_build();

/// Whether a packed Greeting comes from this build, so that it can be unpacked.
[[nodiscard]] bool is_from_own_build(std::string_view greeting);

}  // namespace sonde::mpi
