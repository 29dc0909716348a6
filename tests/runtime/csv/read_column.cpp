#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "csim/data.h"
#include "csv/table_reader.h"
#include "error_of.h"

namespace {

using namespace csim::csv;
using namespace std::string_literals;
using Values = std::vector<double>;

struct ScratchFile {
  explicit ScratchFile(const std::string& contents) { std::ofstream(path) << contents; }
  ~ScratchFile() { std::filesystem::remove(path); }

  std::string path =
      std::filesystem::temp_directory_path() / ("csim table " + std::to_string(getpid()));
};

Values column_of(const std::string& contents, const std::string& header = "Rate") {
  return read_column(ScratchFile(contents).path, header);
}

// With the file called F.
std::string complaint_about(const std::string& contents) {
  const ScratchFile file(contents);
  std::string message = error_of([&] { read_column(file.path, "Rate"); });
  const std::size_t at = message.find(file.path);
  return at == std::string::npos ? message : message.replace(at, file.path.size(), "F");
}

}  // namespace

TEST_CASE("the same table, as people save it") {
  for (const std::string contents : {
           "Hour,Rate\n1,0.5\n2,-12\n",
           "Hour,Rate\r\n1,0.5\r\n2,-12",
           "Hour,Rate\r1,0.5\r2,-12\r",
           "\xEF\xBB\xBFRate,Hour\n.5,1\n-1.2E+01,2\n",
           "Hour;Rate\n1;0,5\n2;-12\n",
           "Hour;Rate\n1;+0.5\n2;\u221212\n",
           "Hour\tRate\n\t0,5\n2\t-12\n",
           "\"Hour\",\"Rate\"\n\"1\",\"0,5\"\n\"2\",\"-12\"\n",
           "Hour, \"RATE \" \n1, 0.5\n2,  -12 \n",
           "Arrivals; by hour, 2024\n\nsource,till\nHour,Rate\n1,0.5\n2,-12\n",
           "Rate;\nby hour;\n\nHour;rate\n1;0,5\n2;-12\n",
           "Name,Rate\nRate,0.5\nOther,-12\n",
           "sep=;\nHour, local;Rate\n1,5;0,5\n2;-12\n",
           "Hour,Rate,\n1,0.5,,\n,,\n  \n2,-12\n;;\n\n",
           "Note,Rate\n\"a, \"\"b\"\"\n\nc\",0.5\n5\" nail,-12\n",
           "\"Hour\r\n(local)\";Rate\n1;0,5\n2;-12\n",
           "Gr\366\337e;Rate\n1;0,5\n2;-12\n",
           "Rate\n0,5\n-12\n",
       }) {
    CAPTURE(contents);
    CHECK(column_of(contents) == Values{0.5, -12});
  }
}

TEST_CASE("a file from Windows needs no last line end, however long its last row") {
  for (std::size_t zeros = 0; zeros < 4; ++zeros) {
    CHECK(column_of("Rate\r\n1\r\n" + std::string(zeros, '0') + "2") == Values{1, 2});
  }
}

TEST_CASE("headers") {
  CHECK(column_of("Hour,Rate\n").empty());
  CHECK(column_of("2024\n2024\n7\n", "2024") == Values{2024, 7});
  CHECK(column_of("Wait time,b\n1,2\n", "wait_time") == Values{1});
  CHECK(column_of("rate,Rate\n1,2\n") == Values{2});
  CHECK(column_of("Rate, per hour\n1,5\n", "Rate, per hour") == Values{1.5});
  CHECK(column_of("L\xC3\x84NGE,b\n1,2\n", "L\xC3\xA4nge") == Values{1});
  CHECK(complaint_about("Title\nHour,Rates\n1,2\n") ==
        "csv-header: 'F' has no column 'Rate'; it has 'Hour', 'Rates'; did you mean 'Rates'?");
  CHECK(complaint_about("Rate, per hour;Name\n0,5;a\n").starts_with("csv-header"));
  CHECK(complaint_about("\nRate,Rate\n1,2\n") == "csv-header: F:2: 2 columns are called 'Rate'");
}

TEST_CASE("a cell that is no number is named with its line") {
  for (const std::string cell : {"n/a", "NaN", "inf", "1e999", "5 kg", "0x10", "--1", "(2)",
                                 "1 234", "1.234,5", "1,234.5", "50%"}) {
    CHECK(complaint_about("Note;Rate\n\"two\nlines\";1\n\nx;" + cell + "\n")
              .starts_with("csv-number: F:5: '" + cell + "' in column 'Rate' is not a number"));
  }
  CHECK(complaint_about("Hour,Rate\n1,2\nEnd\n") ==
        "csv-row: F:3: the row ends after 'End', before column 'Rate'");
  CHECK(complaint_about("Hour,Rate\n1,2\n3,\n") ==
        "csv-number: F:3: the cell in column 'Rate' is empty, not a number");
}

TEST_CASE("a total below the data is refused") {
  CHECK(complaint_about("Hour,Rate\n1,2\n2,3\n\nTOTAL:,5\n\n")
            .starts_with("csv-row: F:5: the last row, 'TOTAL:', looks like the sum"));
  CHECK(column_of("Kind,Rate\nsum,2\nmean,3\nsum,5\n") == Values{2, 3, 5});
  CHECK(column_of("Kind,Rate\nTotal,2\n") == Values{2});
}

TEST_CASE("a number that could be read in two ways is refused") {
  CHECK(complaint_about("Rate\n987\n1,234\n").starts_with("csv-number: F:3: '1,234'"));
  CHECK(complaint_about("Rate;Share\n1.234;0,5\n").starts_with("csv-number: F:2: '1.234'"));
  CHECK(complaint_about("Rate;b\n0,5\n1.234\n").starts_with("csv-number: F:3: '1.234'"));
  CHECK(complaint_about("Hour,Rate\n1,0,5\n").starts_with("csv-row: F:2: the row has 3 cells"));
  CHECK(column_of("Rate\n1,234\n0,125\n") == Values{1.234, 0.125});
  CHECK(column_of("Rate;b\n1,234;1\n") == Values{1.234});
  CHECK(column_of("Rate;b\n1.234;1\n") == Values{1.234});
}

TEST_CASE("files that hold no table") {
  CHECK(complaint_about(" \n") == "csv-file: 'F' is empty");
  CHECK(complaint_about("\xFF\xFER\0a\0"s).starts_with("csv-file: cannot read 'F': it is UTF-16"));
  CHECK(complaint_about("Rate\n1\n\"2\n3\n") == "csv-row: F:3: a quote is opened and not closed");
  CHECK(
      error_of([] { read_column("no such file", "Rate"); }).ends_with("No such file or directory"));
  CHECK(error_of([] { read_column(".", "Rate"); }).ends_with("Is a directory"));
}

TEST_CASE("a line end may fall anywhere in the blocks that a file is read in") {
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    for (std::string text : {"Rate", "Rate ", "Rate  "}) {
      for (int row = 0; row < 70'000; ++row) text.append(ending).append("7");
      CHECK(column_of(text) == Values(70'000, 7));
      CHECK(complaint_about(text + 'x').starts_with("csv-number: F:70001:"));
    }
  }
}

TEST_CASE("limits") {
  const std::string longest = "1," + std::string(kLongestRecord - 2, 'x');
  CHECK(column_of("Rate,b\n" + longest) == Values{1});
  CHECK(complaint_about("Rate,b\n" + longest + 'x') ==
        "csv-row: F:2: the line is longer than 1 MiB");
  std::string titles;
  for (std::size_t i = 1; i < kHeaderSearchRows; ++i) titles += "title\n";
  CHECK(column_of(titles + "Rate\n1\n2\n3\n") == Values{1, 2, 3});
  CHECK(complaint_about(titles + "title\nRate\n1\n").starts_with("csv-header"));
}

TEST_CASE("a table gives text as well") {
  const ScratchFile file("Scenarios\nName;Servers\n\"a;\"\"b\"\"\";3\n");
  const std::vector<std::string> known = {"Rate", "Servers"};
  TableReader table(file.path, known);
  CHECK(table.header() == std::vector<std::string>{"Name", "Servers"});
  REQUIRE(table.next_row());
  CHECK(table.text(0) == "a;\"b\"");
  CHECK(table.line() == 3);
  CHECK(!table.next_row());
}
