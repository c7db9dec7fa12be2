#include "sonde/core/dates.h"

#include <array>
#include <cmath>
#include <ctime>

#include "sonde/core/table.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

constexpr double ides_of_march_2024 = 19797;

Table column_of(const std::string& rows, const std::string& name = "when") {
  return {name + "\n" + rows, "t.csv", std::array{name}};
}

TEST(Dates, AgreeWithTheCLibraryInEverySpelling) {
  for (std::time_t second = 0; second < 3'000'000'000; second += 9'999'991) {
    std::tm parts{};
    gmtime_r(&second, &parts);
    const auto read = [&](const char* format, DayOrder order = DayOrder::day_first) {
      std::array<char, 64> text{};
      std::strftime(text.data(), text.size(), format, &parts);
      return spelled_date(text.data(), order).value_or(-1);
    };
    const double days = static_cast<double>(second) / 86400;
    for (const char* format : {"%F", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%-d/%-m/%y", "%d-%b-%y",
                               "%-d %B %Y", "%b %-d, %Y", "%d%b%Y"}) {
      EXPECT_EQ(read(format), std::floor(days)) << format;
    }
    for (const char* format : {"%FT%TZ", "%F %T UTC", "%F %T.000+0000", "%d/%m/%Y %I:%M:%S %p"}) {
      EXPECT_NEAR(read(format), days, 1e-9) << format;
    }
    EXPECT_NEAR(read("%m/%d/%Y %T", DayOrder::month_first), days, 1e-9);
    EXPECT_NEAR(read("%FT%T-04:30"), days + 4.5 / 24, 1e-9);
  }
}

TEST(Dates, AreNotFoundInOtherText) {
  for (const char* text : {"", "2023-02-29", "2024-13-01", "1.5", "1,234,567", "24-03-15", "2024",
                           "2024-03-15 25:00", "2024-03-15 noon", "2024-03/15", "MAI-00247", "May",
                           "2024-03-15T10:00+", "1 2 2024", "99999999999999999999-1-1"}) {
    EXPECT_FALSE(spelled_date(text, DayOrder::day_first)) << text;
  }
}

TEST(Dates, TakeTheirOrderFromTheirColumn) {
  EXPECT_THAT(column_of("2/3/2024\n15/3/2024").days(0),
              ElementsAre(ides_of_march_2024 - 13, ides_of_march_2024));
  EXPECT_THAT(column_of("3/2/2024\nNA\n3/15/2024").optional_days(0),
              ElementsAre(ides_of_march_2024 - 13, std::nullopt, ides_of_march_2024));
  EXPECT_REFUSED(column_of("3/3/2024\n3/2/2024").days(0),
                 "t.csv:3: column 'when' has '3/2/2024', which could have the day or the month");
  EXPECT_REFUSED(column_of("15/3/2024\n3/15/2024").days(0), "in another order");
  EXPECT_REFUSED(column_of("2024-03-15\nNA").days(0), "t.csv:3: column 'when' has 'NA'");
}

TEST(Dates, AreToldFromNumbers) {
  EXPECT_TRUE(column_of("NA\n2024-03-15").holds_dates(0));
  EXPECT_FALSE(column_of("20240315").holds_dates(0));
  EXPECT_TRUE(column_of("20240315", "Start Date").holds_dates(0));
  EXPECT_FALSE(column_of("45366", "date").holds_dates(0));
}

}  // namespace
}  // namespace sonde
