#pragma once

// What the kinds of definition share. Sonde's own code runs without the interpreter lock, since it
// may wait for a mutex whose holder is about to call Python.

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "bindings.h"
#include "extend_copies.h"
#include "sonde/sim/registry.h"

namespace sonde {

/// A Python object that any thread may copy or drop, without the interpreter lock.
using HeldObject = std::shared_ptr<const py::object>;
[[nodiscard]] HeldObject hold(py::object object);

/// Holds the interpreter lock for a call to a user's function.
class CallbackLock {
 public:
  CallbackLock();
  CallbackLock(const CallbackLock&) = delete;
  CallbackLock& operator=(const CallbackLock&) = delete;
  ~CallbackLock();

 private:
  py::gil_scoped_acquire lock_;
};

/// Throws Interrupted for KeyboardInterrupt, and otherwise std::runtime_error with the traceback.
[[noreturn]] void throw_from_python(const HeldObject& definition,
                                    const py::error_already_set& error);

/// Runs `call` under the interpreter lock. No Python object leaves it inside an exception.
template <class Call>
auto call_python(const HeldObject& definition, Call call) {
  const CallbackLock lock;
  try {
    return call();
  } catch (const py::error_already_set& error) {
    throw_from_python(definition, error);
  }
}

/// A `sonde.Sites`.
[[nodiscard]] py::object python_sites(const Domain& domain);

/// The options that a definition's signature declares, and the values of those that were given.
[[nodiscard]] std::vector<Option> declared_options(const py::handle& definition);
[[nodiscard]] py::object keyword_arguments(const py::handle& definition, const Options& options);

/// Something that Python may keep for ever, but use only during one call and on its thread.
class Loan {
 public:
  /// Ends a loan when it ends itself. It needs the interpreter lock.
  struct Term {
    Loan& loan;
    ~Term() { loan.borrower_ = {}; }
  };

  /// `what` names the thing in the message.
  void check(const char* what) const;

 private:
  std::thread::id borrower_ = std::this_thread::get_id();
};

/// An attribute's values as a read-only buffer of worlds by sites, which it keeps alive.
struct CopiedValues {
  std::shared_ptr<const void> data;
  bool binary = false;
  py::ssize_t worlds = 0;
  py::ssize_t sites = 0;
};

using BankCopies = std::vector<std::shared_ptr<BankCopy>>;

/// What a `sonde.Worlds` gets its arrays from.
struct LentBank {
  std::shared_ptr<const Bank> bank;
  BankCopies copies;         ///< Their sites lie side by side in the arrays.
  std::optional<Loan> loan;  ///< Unless it owns the bank.

  [[nodiscard]] CopiedValues values(std::uint32_t attribute) const;
};

[[nodiscard]] FunctionKind python_function(const HeldObject& definition);
[[nodiscard]] PlannerKind python_planner(const HeldObject& definition);
[[nodiscard]] ModelKind python_worlds(const HeldObject& definition,
                                      std::function<std::int64_t()> seed);

void bind_turn(py::module_& module);

}  // namespace sonde
