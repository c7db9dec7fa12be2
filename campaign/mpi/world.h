#pragma once

#include <cstddef>
#include <optional>
#include <string>

// All that Sonde asks of MPI. plugin/ implements it in a shared library of its own.

namespace sonde::mpi {

struct Message {
  std::size_t sender = 0;
  std::string bytes;
};

/// The processes that were launched together. Only the thread that joined them may use it.
/// Messages from one rank to another keep their order. A failure ends every process.
class World {
 public:
  virtual ~World() = default;

  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// These three never wait, since MPI waits by spinning. Calling them moves messages along.
  virtual void send(std::size_t to, std::string bytes) = 0;
  [[nodiscard]] virtual std::optional<Message> receive() = 0;
  [[nodiscard]] virtual bool all_sent() = 0;

  /// Waits for every rank to do the same. No message may be under way.
  virtual void leave() = 0;
};

}  // namespace sonde::mpi
