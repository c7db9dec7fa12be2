#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sonde/app/command.h"

namespace sonde {

/// One attribute's cells. Those that were given are as given, with an sd of 0.
struct FilledColumn {
  std::string name;
  std::vector<double> means;  ///< For a category, the index of the likeliest label.
  std::vector<double> sds;
};

/// The work of `sonde fit`, on a table in memory. It shows no Eigen type, since Eigen allocates by
/// the vector instructions that it is compiled for, and a caller's may not be the library's.
class FittedTable {
 public:
  struct Request {
    std::string text;  ///< The table, as in a file.
    std::string name;  ///< What messages call it.
    std::vector<std::string> inputs;
    std::vector<std::string> attributes;
    std::optional<std::filesystem::path> model_file;
    Value model;          ///< If there is no such file.
    Arguments arguments;  ///< The command's search, structures, inducing, seed and threads.
    /// The model_text() of an earlier fit of this request, to restore it and not fit again.
    std::optional<std::string> saved;
  };

  /// Throws InputError, or Interrupted once the flag is set.
  FittedTable(const Request& request, const std::atomic<bool>& interrupt);

  [[nodiscard]] std::string json() const;        ///< As `--json` prints.
  [[nodiscard]] std::string model_text() const;  ///< As `--save` writes.
  [[nodiscard]] std::vector<FilledColumn> filled() const;

  /// Fills another table of the same columns by the fitted laws. Throws as the constructor does.
  [[nodiscard]] std::vector<FilledColumn> fill(const std::string& text,
                                               const std::atomic<bool>& interrupt) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace sonde
