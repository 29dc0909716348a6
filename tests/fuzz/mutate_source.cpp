// Changed bytes rarely get past the parser. So most changes here replace one piece of a model by
// another: a word, a line, or a bracket with all that it holds.

#include <algorithm>
#include <cctype>
#include <random>
#include <string>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);
// NOLINTEND(readability-identifier-naming)

namespace {

enum class Piece { kWord, kLine, kBracket };

bool is_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string_view pick(std::string_view text, Piece piece, std::minstd_rand& random) {
  std::size_t begin = random() % text.size();
  std::size_t end = begin + 1;
  if (piece == Piece::kBracket) {
    begin = end = std::min(text.find_first_of("({", begin), text.size());
    for (int depth = 0; end < text.size() && (depth > 0 || end == begin); ++end) {
      if (text[end] == '(' || text[end] == '{') ++depth;
      if (text[end] == ')' || text[end] == '}') --depth;
    }
    return text.substr(begin, end - begin);
  }
  const auto joins = [&](std::size_t at) {
    return piece == Piece::kLine ? text[at - 1] != '\n'
                                 : is_letter(text[at - 1]) && is_letter(text[at]);
  };
  while (begin > 0 && joins(begin)) --begin;
  while (end < text.size() && joins(end)) ++end;
  return text.substr(begin, end - begin);
}

// Puts a piece of `donor` in the place of one of `model`, or in front of it, or drops that one.
std::size_t splice(std::string_view model, std::string_view donor, char* out, std::size_t most,
                   std::minstd_rand& random) {
  if (model.empty() || donor.empty()) return 0;
  const auto piece = static_cast<Piece>(random() % 3);
  const std::string_view old = pick(model, piece, random);
  std::string fresh(pick(donor, piece, random));
  const auto way = random() % 4;
  if (way == 0) fresh.append(" ").append(old);
  if (way == 1)
    fresh = piece == Piece::kBracket && !old.empty() ? std::string{old.front(), old.back()} : "";
  return std::string(model).replace(old.data() - model.data(), old.size(), fresh).copy(out, most);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  return splice({data, size}, {data, size}, data, most, random);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* first, std::size_t first_size,
                                                 const char* second, std::size_t second_size,
                                                 char* out, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  return splice({first, first_size}, {second, second_size}, out, most, random);
}
// NOLINTEND(readability-identifier-naming)
