#include "sonde/sim/query/expression/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/unescape.hpp>
#include <utility>

#include "sonde/core/unicode.h"

namespace sonde {
namespace {

namespace peg = tao::pegtl;
using peg::one, peg::opt, peg::seq, peg::sor, peg::star;
using Kind = Syntax::Kind;

/// A string literal as a template argument.
template <std::size_t Size>
struct Literal {
  constexpr Literal(const char (&text)[Size]) {  // NOLINT(modernize-avoid-c-arrays)
    std::copy_n(text, Size, letters.begin());
  }
  [[nodiscard]] constexpr std::string_view view() const { return {letters.data(), Size - 1}; }

  std::array<char, Size> letters{};
};

// Rules that have actions. The grammar never backtracks over one of them, and a rule that derives
// from one does not inherit its action.

template <Kind, class Rule>
struct Emit : seq<Rule> {};  // With the text kept since the last piece.
template <Kind, Literal, class Rule>
struct EmitAs : seq<Rule> {};
template <class Rule>
struct Keep : seq<Rule> {};
template <Literal>
struct Refuse : peg::success {};
template <int Levels>
struct Descend : peg::success {};
struct ShortEscape : one<'b', 't', 'n', 'f', 'r', '"', '\\'> {};
struct CodePoint
    : sor<seq<one<'u'>, peg::rep<4, peg::xdigit>>, seq<one<'U'>, peg::rep<8, peg::xdigit>>> {};

template <class Rule, Literal Cause>
using Expect = sor<Rule, Refuse<Cause>>;
template <class Rule, Literal Cause>
using Forbid = sor<peg::not_at<Rule>, Refuse<Cause>>;
template <class Rule>
using Nested = seq<Descend<1>, Rule, Descend<-1>>;

// Words and symbols. Each takes the space after it.

struct Space : star<peg::space> {};
struct Letter : sor<peg::identifier_first, peg::utf8::range<0xC0, 0x1FFF>,
                    peg::utf8::range<0x3040, 0xD7FF>, peg::utf8::one<0xB5>> {};
struct NamePart : sor<Letter, peg::digit> {};

template <Literal Text, class = std::make_index_sequence<Text.view().size()>>
struct Spelled;
template <Literal Text, std::size_t... I>
struct Spelled<Text, std::index_sequence<I...>> : peg::string<Text.letters[I]...> {};

template <Literal Text>
struct Symbol : seq<Spelled<Text>, Space> {};
template <Literal Text>
struct Keyword : seq<Spelled<Text>, peg::not_at<NamePart>, Space> {};

struct Reserved : sor<Keyword<"and">, Keyword<"or">, Keyword<"not">, Keyword<"if">, Keyword<"then">,
                      Keyword<"else">, Keyword<"where">> {};
struct PlainName : seq<peg::not_at<Reserved>, Letter, star<NamePart>> {};

template <char Mark, class Content>
using Quoted = seq<one<Mark>, star<Content>, Expect<one<Mark>, "a closing quote is missing">>;
struct Escape
    : seq<one<'\\'>,
          Expect<sor<ShortEscape, CodePoint>,
                 R"(unknown escape; use \b, \t, \n, \f, \r, \", \\, \uXXXX or \UXXXXXXXX)">> {};
struct Text : sor<Quoted<'"', sor<Escape, Keep<peg::not_one<'"'>>>>,
                  Quoted<'\'', Keep<peg::not_one<'\''>>>> {};
struct QuotedName : Quoted<'`', sor<Keep<peg::not_one<'`'>>, seq<one<'`'>, Keep<one<'`'>>>>> {};

struct Digits : peg::plus<peg::digit> {};
struct Number : seq<sor<seq<Digits, opt<one<'.'>, opt<Digits>>>, seq<one<'.'>, Digits>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>> {};

/// What other languages would allow after a value.
struct Slips
    : seq<Forbid<one<'&'>, "write 'and'">, Forbid<one<'|'>, "write 'or'">,
          Forbid<Symbol<"**">, "write ^ for a power">, Forbid<Symbol<"<>">, "write != for unequal">,
          Forbid<seq<one<'='>, peg::not_at<one<'='>>>, "write == to compare">,
          Forbid<sor<Keyword<"AND">, Keyword<"OR">, Keyword<"WHERE">, Keyword<"THEN">,
                     Keyword<"ELSE">>,
                 "write this in lower case">,
          Forbid<PlainName, "expected an operator; a name with spaces goes in `backticks`">> {};

// Expressions, from the tightest binding to the loosest.

struct Expression;
struct Disjunction;
struct Signed;

using Close = EmitAs<Kind::close, "", Expect<Symbol<")">, "expected an operator, a comma or ')'">>;
struct Items : peg::list<Nested<Expression>, Symbol<",">> {};
struct Brackets : seq<EmitAs<Kind::open, "", Symbol<"(">>, Items, Close> {};
struct Call : seq<peg::at<PlainName, Space, one<'('>>, Emit<Kind::open, Keep<PlainName>>, Space,
                  Symbol<"(">, sor<peg::at<one<')'>>, Items>, Close> {};
using Choice = EmitAs<
    Kind::choice, "",
    seq<Keyword<"if">, Nested<Expression>, Expect<Keyword<"then">, "expected 'then'">,
        Nested<Expression>, Expect<Keyword<"else">, "expected 'else'">, Nested<Disjunction>>>;

template <Literal Word>
using Constant = EmitAs<Kind::keyword, Word, Keyword<Word>>;
struct Atom : sor<Emit<Kind::number, Keep<Number>>, Emit<Kind::label, Text>,
                  Emit<Kind::name, sor<Keep<PlainName>, QuotedName>>> {};
struct Primary : sor<Brackets, Choice, Constant<"visited">, Constant<"true">, Constant<"false">,
                     Call, seq<Atom, Space>,
                     seq<Forbid<one<'!'>, "write 'not'">,
                         Refuse<"expected a number, a label, a name or '('">>> {};
struct AtSite
    : seq<Symbol<"[">,
          Expect<Emit<Kind::site,
                      sor<Text, seq<peg::at<Digits, peg::not_at<NamePart>>, Keep<Digits>>>>,
                 "expected a site's id, in quotes unless it is a whole number">,
          Space, Expect<Symbol<"]">, "expected ']'">> {};

template <Literal Sign, class Right>
using Infix = EmitAs<Kind::infix, Sign, seq<Symbol<Sign>, Right>>;
template <Literal Word, class Right>
using InfixWord = EmitAs<Kind::infix, Word, seq<Keyword<Word>, Right>>;

struct Power : seq<Primary, star<AtSite>, Slips, opt<Infix<"^", Nested<Signed>>>> {};
struct Signed : sor<EmitAs<Kind::prefix, "-", seq<Symbol<"-">, Nested<Signed>>>, Power> {};
struct Product : seq<Signed, star<sor<Infix<"*", Signed>, Infix<"/", Signed>>>> {};
struct Sum : seq<Product, star<sor<Infix<"+", Product>, Infix<"-", Product>>>> {};
struct Relation
    : seq<Sum,
          opt<sor<Infix<"<=", Sum>, Infix<"<", Sum>, Infix<">=", Sum>, Infix<">", Sum>,
                  Infix<"==", Sum>, Infix<"!=", Sum>>,
              Forbid<one<'<', '>', '=', '!'>, "comparisons do not chain; join them with 'and'">>> {
};
struct Negation
    : sor<EmitAs<Kind::prefix, "not", seq<Keyword<"not">, Nested<Negation>>>, Relation> {};
struct Conjunction : seq<Negation, star<InfixWord<"and", Negation>>> {};
struct Disjunction : seq<Conjunction, star<InfixWord<"or", Conjunction>>> {};
struct Expression : seq<Disjunction, star<InfixWord<"where", Disjunction>>> {};
struct Whole : seq<Space, Expression, Forbid<one<','>, "a tuple goes in brackets: (a, b)">,
                   Forbid<one<')'>, "this bracket closes nothing">,
                   Expect<peg::eof, "expected an operator or the end">> {};

struct ParseState {
  const char* start;
  std::vector<Syntax> pieces;
  std::string kept;
  std::ptrdiff_t depth = 0;

  [[nodiscard]] std::size_t offset(const auto& input) const {
    return static_cast<std::size_t>(input.begin() - start);
  }
};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <Kind Piece, class Rule>
struct Action<Emit<Piece, Rule>> {
  static void apply(const auto& input, ParseState& state) {
    state.pieces.push_back({Piece, composed(std::exchange(state.kept, {})), state.offset(input)});
  }
};

template <Kind Piece, Literal Spelling, class Rule>
struct Action<EmitAs<Piece, Spelling, Rule>> {
  static void apply(const auto& input, ParseState& state) {
    state.pieces.push_back({Piece, std::string(Spelling.view()), state.offset(input)});
  }
};

template <class Rule>
struct Action<Keep<Rule>> {
  static void apply(const auto& input, ParseState& state) { state.kept += input.string_view(); }
};

template <Literal Cause>
struct Action<Refuse<Cause>> {
  static void apply(const auto& input, ParseState& state) {
    throw ExpressionMistake(state.offset(input), std::string(Cause.view()));
  }
};

template <int Levels>
struct Action<Descend<Levels>> {
  static void apply(const auto& input, ParseState& state) {
    state.depth += Levels;
    if (std::cmp_greater(state.depth, deepest_expression)) {
      throw ExpressionMistake(
          state.offset(input),
          fmt::format("the expression is nested more than {} deep", deepest_expression));
    }
  }
};

template <>
struct Action<ShortEscape> {
  static void apply(const auto& input, ParseState& state) {
    peg::unescape::unescape_c<ShortEscape, '\b', '\t', '\n', '\f', '\r', '"', '\\'>::apply(
        input, state.kept);
  }
};

template <>
struct Action<CodePoint> {
  static void apply(const auto& input, ParseState& state) {
    const auto code = peg::unescape::unhex_string<unsigned>(input.begin() + 1, input.end());
    if (!peg::unescape::utf8_append_utf32(state.kept, code)) {
      throw ExpressionMistake(state.offset(input), "Unicode has no such character");
    }
  }
};

}  // namespace

std::vector<Syntax> parse_expression(std::string_view text) {
  if (text.size() > longest_expression) {
    throw ExpressionMistake(
        longest_expression,
        fmt::format("the expression is longer than {} bytes", longest_expression));
  }
  ParseState state{.start = text.data()};
  peg::parse<Whole, Action>(
      peg::memory_input<peg::tracking_mode::lazy>(text.data(), text.size(), ""), state);
  return std::move(state.pieces);
}

}  // namespace sonde
