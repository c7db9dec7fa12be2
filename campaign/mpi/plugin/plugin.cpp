#include <mpi.h>

#include <climits>
#include <list>
#include <stdexcept>

#include "sonde/campaign/mpi/world.h"

namespace sonde::mpi {
namespace {

class MpiWorld final : public World {
 public:
  MpiWorld() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] std::size_t rank() const override { return rank_; }
  [[nodiscard]] std::size_t size() const override { return size_; }

  void send(std::size_t to, std::string bytes) override {
    if (bytes.size() > INT_MAX) {
      throw std::length_error("a mission's results are too large to send between ranks");
    }
    auto& [message, request] = outgoing_.emplace_back(Transfer{{rank(), std::move(bytes)}});
    MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE,
              static_cast<int>(to), 0, MPI_COMM_WORLD, &request);
  }

  std::optional<Message> receive() override {
    outgoing_.remove_if(is_over);
    while (start_receiving()) {
    }
    if (incoming_.empty() || !is_over(incoming_.front())) {
      return std::nullopt;
    }
    Message message = std::move(incoming_.front().message);
    incoming_.pop_front();
    return message;
  }

  bool all_sent() override {
    outgoing_.remove_if(is_over);
    return outgoing_.empty();
  }

  void leave() override { MPI_Finalize(); }

 private:
  struct Transfer {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  static bool is_over(Transfer& transfer) {
    int over = 0;
    MPI_Test(&transfer.request, &over, MPI_STATUS_IGNORE);
    return over != 0;
  }

  bool start_receiving() {
    int found = 0;
    MPI_Message match{};
    MPI_Status status{};
    MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &match, &status);
    if (found == 0) {
      return false;
    }
    int length = 0;
    MPI_Get_count(&status, MPI_BYTE, &length);
    auto& [message, request] = incoming_.emplace_back(
        Transfer{{static_cast<std::size_t>(status.MPI_SOURCE), std::string(length, '\0')}});
    MPI_Imrecv(message.bytes.data(), length, MPI_BYTE, &match, &request);
    return true;
  }

  int rank_ = 0;
  int size_ = 0;
  std::list<Transfer> outgoing_;  // Lists, since MPI holds on to the buffers.
  std::list<Transfer> incoming_;
};

}  // namespace
}  // namespace sonde::mpi

extern "C" sonde::mpi::World* sonde_mpi_world() {
  static sonde::mpi::MpiWorld world;
  return &world;
}
