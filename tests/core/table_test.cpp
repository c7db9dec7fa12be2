#include "sonde/core/table.h"

#include <fmt/format.h>

#include "sonde/core/random.h"
#include "support/files.h"
#include "support/refusal.h"

namespace sonde {
namespace {

using ::testing::ElementsAre;

const std::vector<std::string> names{"id", "max_depth", "seep"};

Table table_of(std::string_view text, const Renames& renames = {}) {
  return {text, "t.csv", names, renames};
}

std::vector<double> depths(std::string_view rows, char separator = ',') {
  return table_of(fmt::format("max_depth{0}id\n{1}", separator, rows)).numbers(0);
}

TEST(Table, GivesTheSameValuesHoweverTheFileWasSaved) {
  for (const char* text : {
           "id,max_depth,seep\na,1.5,1\nb,-20,0\n",
           "id,max_depth,seep\na,1.5,1\nb,-20,0",
           "\xEF\xBB\xBFid,max_depth,seep\r\na,1.5,1\r\nb,-20,0\r\n",
           "id,max_depth,seep\ra,1.5,1\rb,-20,0\r",
           "sep=;\nid;max_depth;seep\na;1,5;1,0\nb;-20;0,0\n",
           "id\tmax_depth\tseep\na\t1.5\tTRUE\nb\t-20\tFALSE\n",
           "id | max_depth | seep\na | +1.5 | yes\nb | \u221220 | No\n",
           "\"id\",\"max_depth\",\"seep\"\n\"a\",\"1,5\",\"1\"\n\" b \",\"-2e1\",\"0\"\n",
           "Dives of the \"Alvin\", by id, in May, 2024\n\nid,max_depth,seep\na,1.5,1\nb,-20,0\n",
           "# id,max_depth,seep\nid,max_depth,seep\n# \"x\na,1.5,1\n#note\nb,-20,0\n",
           "# id,max_depth,seep\na,1.5,1\nb,-20,0\n",
           ",,,,\nid,max_depth,seep,,\n\na,1.5,1,,\n,,,,\n  \nb,-20,0\n,,\n\x20",
           " ID ,Max Depth,SEEP\na\u00A0,1.5,1\nb,-20,0\n",
           ",seep,note,id,max-depth\n0,1,\"x,\n\"\"y\"\"\",a,1.5\n1,0,,b,-20\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = table_of(text);
    ASSERT_EQ(table.rows(), 2);
    EXPECT_EQ(table.id(0), "a");
    EXPECT_EQ(table.id(1), "b");
    EXPECT_THAT(table.numbers(table.column("max_depth")), ElementsAre(1.5, -20));
    EXPECT_TRUE(table.flag(0, table.column("seep")));
    EXPECT_FALSE(table.flag(1, table.column("seep")));
  }
}

TEST(Table, ReadsBackAnyQuotedCells) {
  constexpr std::string_view letters = "ab ,;|\t\"\n#";
  RandomStream random(Key{1});
  for (int round = 0; round < 200; ++round) {
    const char separator = ",;\t|"[random.below(4)];
    std::string text = fmt::format("id{0}max_depth{0}seep\n", separator);
    std::vector<std::string> cells(3 * (1 + random.below(5)), "x");
    std::vector<std::size_t> lines;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      lines.push_back(1 + std::ranges::count(text, '\n'));
      text += "\"x";
      for (std::size_t left = random.below(6); left > 0; --left) {
        cells[i] += letters[random.below(letters.size())];
        text.append(cells[i].back() == '"' ? 2 : 1, cells[i].back());
      }
      cells[i] += 'x';
      text += fmt::format("x\"{}", i % 3 == 2 ? '\n' : separator);
    }
    const Table table = table_of(text);
    ASSERT_EQ(table.rows() * 3, cells.size()) << text;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      ASSERT_EQ(table.text(i / 3, i % 3), cells[i]) << text;
      ASSERT_EQ(table.where(i / 3).line, lines[i - i % 3]) << text;
    }
  }
}

TEST(Table, NamesTheLineAndCauseOfABrokenFile) {
  EXPECT_REFUSED(table_of("id,seep\n\na,1\nb\n"), "t.csv:4: the row is too short");
  EXPECT_REFUSED(table_of("id,seep,\na,1,5\n"), "t.csv:2: the row is too long");
  EXPECT_REFUSED(table_of("id,seep\n\"a,1\nb,0\n"), "t.csv:2: a quote opens in this row");
  EXPECT_REFUSED(table_of("id,seep\n\"a,1\n\"b\",0\n"), "t.csv:2: a quote opens in this row");
  EXPECT_REFUSED(table_of("id,seep\n5\" pipe,1\n"), "t.csv:2: a quote is out of place");
  EXPECT_REFUSED(table_of("Title\nid,seep,ID\n"), "t.csv:2: columns 1 and 3 are both named 'id'");
  EXPECT_REFUSED(table_of("\n,,\n"), "t.csv: the table is empty");
  EXPECT_REFUSED(table_of(std::string("i\0d\0", 4)), "not UTF-8 text");
  EXPECT_REFUSED(table_of("Title\nname;depth\n").column("seep"),
                 "t.csv:2: the header has no column 'seep' among 'name', 'depth'");
  EXPECT_REFUSED(table_of("id\n" + std::string(1'000'000, ',')), "limit of 1000000 cells");
}

TEST(Table, SettlesDecimalMarksByTheColumn) {
  EXPECT_THAT(depths("1.234,a\n"), ElementsAre(1.234));
  EXPECT_THAT(depths("\"1,234\",a\n5.5,b\n"), ElementsAre(1234, 5.5));
  EXPECT_THAT(depths("\"1,234,567\",a\n"), ElementsAre(1234567));
  EXPECT_THAT(depths("1,234;a\n0,125;b\n", ';'), ElementsAre(1.234, 0.125));
  EXPECT_THAT(depths("1.234;a\n1.000,5;b\n", ';'), ElementsAre(1234, 1000.5));
  EXPECT_THAT(depths("1\u00A0900,5;a\n12 345;b\n", ';'), ElementsAre(1900.5, 12345));
  EXPECT_THAT(depths("1.234;a\n2.5;b\n", ';'), ElementsAre(1.234, 2.5));
  EXPECT_REFUSED(depths("7,a\n\"1,234\",b\n"),
                 "t.csv:3: column 'max_depth' has '1,234', which could be 1234 or 1.234");
  EXPECT_REFUSED(depths("1.234;a\n", ';'), "could be 1.234 or 1234");
  EXPECT_REFUSED(depths("1.5;a\n2,5;b\n", ';'),
                 "t.csv:3: column 'max_depth' has '2,5', which has another decimal mark");
}

TEST(Table, RefusesWhatIsNoNumberOrFlag) {
  for (const char* cell : {"7 m", "1 2", "inf", "1e999", "--1", "-", "0x10", "1.2.3", "NA", ""}) {
    EXPECT_REFUSED(depths(fmt::format("1,a\n{},b\n", cell)), "t.csv:3: column 'max_depth' has")
        << cell;
  }
  for (const char* cell : {"2", "0.5", "-1", "maybe", ""}) {
    EXPECT_REFUSED(table_of(fmt::format("id,seep\na,{}\n", cell)).flag(0, 1), "is not 0 or 1")
        << cell;
  }
}

TEST(Table, KnowsMissingValues) {
  const Table table = table_of("seep,id\n,a\nNA,b\n#N/A,c\nNaN,d\n1,NA\n");
  const std::optional<double> none;
  EXPECT_THAT(table.optional_numbers(0), ElementsAre(none, none, none, none, 1));
  EXPECT_EQ(table.optional_flag(1, 0), std::nullopt);
  EXPECT_EQ(table.optional_flag(4, 0), true);
  EXPECT_EQ(table.id(4), "NA");
}

TEST(Table, RefusesALineThatCouldBeACommentOrARow) {
  for (const char* text :
       {"id,seep\n# 1,0\n", "id;seep\n## 1;0;;\n", "id,seep\n# 1,\"0,5\"", "id\n# 1\n"}) {
    EXPECT_REFUSED(table_of(text), ":2: this line starts like a comment");
  }
  EXPECT_EQ(table_of("id,seep\n# one, two, three\n# four\n\"# 1\",0\n").id(0), "# 1");
}

TEST(Table, KeepsIdsThatLookLikeCommentsAndNumbersRowsWithout) {
  EXPECT_EQ(table_of("id,seep\n#7,1\n").id(0), "#7");
  EXPECT_EQ(table_of("seep\n1\n\n0\n").id(1), "2");
}

TEST(Table, TellsApartNamesThatDifferOnlyInCase) {
  const std::vector<std::string> sites{"a", "A"};
  const Table table("A\n1\n", "t.csv", sites);
  EXPECT_TRUE(table.find("A"));
  EXPECT_FALSE(table.find("a"));
}

TEST(Table, DoesNotTakeARowOfDigitsForAHeaderOfNumberedSites) {
  const std::vector<std::string> sites{"weight", "0", "1", "2"};
  EXPECT_EQ(Table("weight,a,b,c\n1,0,1,0\n", "t.csv", sites).where_header().line, 1);
}

TEST(Table, ARenamedColumnDisplacesOneOfOurName) {
  const Table table = table_of("id,Visit No\n1,v7\n", {{"id", "visit_no"}});
  EXPECT_EQ(table.id(0), "v7");
  const Table swapped = table_of("id,seep\n1,a\n", {{"id", "seep"}, {"seep", "id"}});
  EXPECT_THAT(swapped.header(), ElementsAre("seep", "id"));
  EXPECT_REFUSED(table_of("v,v\n", {{"id", "v"}}), "two columns are named 'v'");
}

class TableFiles : public ::testing::Test {
 protected:
  std::vector<Table> read(const Value::Map& columns) const {
    const std::vector<Option> declared{{.name = "a", .type = OptionType::file},
                                       {.name = "b", .type = OptionType::file},
                                       columns_option()};
    const Value given = Value::Map{{"a", "a.csv"}, {"b", "b.csv"}, {"columns", columns}};
    return read_tables(Options(declared, given, folder.path()),
                       std::vector<TableRequest>{{"a", {"id"}}, {"b", {"id"}}});
  }

  testing::TemporaryFolder folder;
  std::filesystem::path a = folder.write("a.csv", "id,key,name\na1,a2,a3\n");
  std::filesystem::path b = folder.write("b.csv", "id,key\nb1,b2\n");
};

TEST_F(TableFiles, ShareTheirRenames) {
  const auto ids = [&](const Value::Map& columns) {
    const std::vector<Table> tables = read(columns);
    return tables[0].id(0) + tables[1].id(0);
  };
  EXPECT_EQ(ids({{"id", "key"}}), "a2b2");
  EXPECT_EQ(ids({{"id", "name"}}), "a3b1");
  EXPECT_EQ(ids({{"b.id", "key"}}), "a1b2");
  EXPECT_REFUSED(ids({{"id", "nmae"}}), "unknown column 'nmae'; did you mean 'name'?");
  EXPECT_REFUSED(ids({{"ids", "key"}}), "did you mean 'id'?");
}

TEST_F(TableFiles, AreRefusedPastTheSizeLimit) {
  std::filesystem::resize_file(b, most_table_megabytes * 1'000'000 + 1);
  EXPECT_REFUSED(read({}), "b.csv: the file is over the limit of 500 MB");
}

}  // namespace
}  // namespace sonde
