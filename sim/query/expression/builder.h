#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "sonde/sim/query/expression/program.h"
#include "sonde/sim/world/domain.h"

namespace sonde {

/// A value in a program that is being built.
struct Operand {
  Sort sort = Sort::flag;
  bool per_site = false;
  std::shared_ptr<const std::vector<double>> known;  ///< One value, or one a site. If null,
  Slot slot = 0;                                     ///< this instruction gives it.

  [[nodiscard]] static Operand constant(Sort sort, double value) {
    return {.sort = sort, .known = std::make_shared<std::vector<double>>(1, value)};
  }
  [[nodiscard]] static Operand column(Sort sort, std::vector<double> values) {
    return {sort, true, std::make_shared<std::vector<double>>(std::move(values))};
  }

  [[nodiscard]] bool is(double value) const { return known && !per_site && at(0) == value; }
  [[nodiscard]] double at(std::size_t site) const { return (*known)[per_site ? site : 0]; }
};

/// Writes a program, and works out at once whatever has only known inputs. It checks no types.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Domain& domain);

  [[nodiscard]] std::uint32_t code(const std::string& label);
  [[nodiscard]] const std::string& label(std::uint32_t code) const;

  [[nodiscard]] Operand visited();
  [[nodiscard]] Operand attribute(Attribute attribute);
  [[nodiscard]] Operand call(const std::shared_ptr<const QueryFunction>& function, Sort sort);

  /// Any operator but a source or a reduction.
  [[nodiscard]] Operand apply(Operator op, Sort sort, std::initializer_list<Operand> inputs);
  [[nodiscard]] Operand as_number(const Operand& operand);
  [[nodiscard]] Operand opposite(const Operand& flag);
  [[nodiscard]] Operand both(const Operand& a, const Operand& b);

  [[nodiscard]] Operand at(const Operand& operand, Site site);
  [[nodiscard]] Operand reduce(Operator op, const Operand& field, const Operand& mask,
                               double share = 0);

  [[nodiscard]] bool per_world(const Operand& operand) const;

  /// The codes that the result of an argmin or argmax can have.
  [[nodiscard]] std::vector<std::uint32_t> candidates(const Operand& site) const;

  void add_part(const Operand& value);
  void add_field(const Operand& field, const Operand& mask);

  /// `labels` has the code of each label that a part can be, perhaps more than once.
  [[nodiscard]] Program finish(AnswerType::Kind kind, std::span<const std::uint32_t> labels) &&;

 private:
  Operand emit(const Instruction& instruction);
  Operand source(Instruction instruction);
  Slot slot_of(const Operand& operand);
  Operand reduction(Operator op, Sort sort, SiteLoop loop);
  void schedule();

  const Domain& domain_;
  Program program_;
  std::vector<std::string> other_labels_;  ///< Their codes follow those of the sites.
  std::unordered_map<std::string, std::uint32_t> other_codes_;
};

}  // namespace sonde
