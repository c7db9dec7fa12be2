#pragma once

#include "sonde/sim/query/answers.h"

namespace sonde {

/// One world's answer. A tuple is a text: "(1, 2.5, healthy)".
[[nodiscard]] Answer answer_in(std::size_t world, Answers answers, const AnswerType& type);

/// The answer with most weight in `cell`. `coded` are the same answers.
[[nodiscard]] Answer likeliest_answer(Answers answers, const CodedAnswers& coded, const Cell& cell,
                                      const AnswerType& type);

/// For equally likely worlds whose answers seldom repeat: each part's median, or likeliest label.
[[nodiscard]] Answer typical_answer(Answers answers, std::size_t worlds, const AnswerType& type,
                                    Arena& arena);

}  // namespace sonde
