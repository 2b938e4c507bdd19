#include "regexp/pcre.h"

#define PCRE2_CODE_UNIT_WIDTH 0
#include <pcre2.h>

#include <array>
#include <tuple>

#include "regexp/pattern.h"

// The function or type of that name for the `Char` in scope.
#define PCRE(name) by_width<Char>(pcre2_##name##_8, pcre2_##name##_16, pcre2_##name##_32)
#define PCRE_TYPE(name) ByWidth<Char, pcre2_##name##_8, pcre2_##name##_16, pcre2_##name##_32>

namespace demovm::regexp {
namespace {

constexpr size_t first_stack_size = size_t{32} << 10;
constexpr size_t largest_stack_size = size_t{256} << 20;
// The parser limits nesting; translation may multiply it.
constexpr uint32_t deepest_nesting = 1000;

template <typename Char, typename... Types>
using ByWidth = std::tuple_element_t<sizeof(Char) / 2, std::tuple<Types...>>;

template <typename Char>
using Unit = ByWidth<Char, PCRE2_UCHAR8, PCRE2_UCHAR16, PCRE2_UCHAR32>;

template <typename Char>
constexpr auto by_width(auto... choices) {
  return std::get<sizeof(Char) / 2>(std::tuple(choices...));
}

template <typename T>
std::shared_ptr<T> own(T* pointer, void (*free)(T*)) {
  if (pointer == nullptr) throw std::bad_alloc();
  return {pointer, free};
}

// The one callout; see fail_unless_past().
template <typename Char>
int check_progress(PCRE_TYPE(callout_block) * block, void* /*data*/) {
  size_t group = 0;
  for (const auto digit : std::span(block->callout_string, block->callout_string_length)) {
    group = group * 10 + (digit - '0');
  }
  return block->offset_vector[2 * group] == block->current_position ? 1 : 0;
}

std::string error_text(int error) {
  std::array<PCRE2_UCHAR8, 256> text{};
  pcre2_get_error_message_8(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

}  // namespace

template <typename Char>
PcreCode<Char>::PcreCode(std::string_view ascii_pattern, PcreOptions options) {
  uint32_t flags = PCRE2_MATCH_UNSET_BACKREF | PCRE2_USE_OFFSET_LIMIT;
  if (options.is_anchored) flags |= PCRE2_ANCHORED;
  if (options.joins_surrogates) flags |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
  const auto context = own(PCRE(compile_context_create)(nullptr), PCRE(compile_context_free));
  PCRE(set_parens_nest_limit)(context.get(), deepest_nesting);

  std::vector<Unit<Char>> units(ascii_pattern.begin(), ascii_pattern.end());
  units.push_back(0);
  int error = 0;
  size_t error_offset = 0;
  auto* const code = PCRE(compile)(units.data(), ascii_pattern.size(), flags, &error, &error_offset,
                                   context.get());
  if (code == nullptr) throw PatternError{error_text(error)};
  code_ = own(code, PCRE(code_free));
  PCRE(pattern_info)(code, PCRE2_INFO_CAPTURECOUNT, &group_count_);
  PCRE(pattern_info)(code, PCRE2_INFO_ALLOPTIONS, &flags);
  is_anchored_ = (flags & PCRE2_ANCHORED) != 0;
  PCRE(jit_compile)(code, PCRE2_JIT_COMPLETE);  // Where this fails, PCRE2 interprets.
}

template <typename Char>
size_t PcreCode<Char>::byte_size() const {
  const auto* const code = static_cast<PCRE_TYPE(code)*>(code_.get());
  size_t bytecode = 0;
  size_t machine_code = 0;
  PCRE(pattern_info)(code, PCRE2_INFO_SIZE, &bytecode);
  PCRE(pattern_info)(code, PCRE2_INFO_JITSIZE, &machine_code);
  return bytecode + machine_code;
}

template <typename Char>
PcreWorkspace<Char>::PcreWorkspace() {
  const auto context = own(PCRE(match_context_create)(nullptr), PCRE(match_context_free));
  auto* const stack = PCRE(jit_stack_create)(first_stack_size, largest_stack_size, nullptr);
  stack_ = {stack, PCRE(jit_stack_free)};
  PCRE(jit_stack_assign)(context.get(), nullptr, stack);
  PCRE(set_callout)(context.get(), check_progress<Char>, nullptr);
  PCRE(set_heap_limit)(context.get(), largest_stack_size >> 10);
  context_ = context;
}

template <typename Char>
Outcome PcreWorkspace<Char>::match(const PcreCode<Char>& code, std::basic_string_view<Char> subject,
                                   Attempt attempt) {
  const uint32_t pairs = code.group_count_ + 1;
  if (pairs > capacity_) {
    data_ = own(PCRE(match_data_create)(pairs, nullptr), PCRE(match_data_free));
    capacity_ = pairs;
  }
  auto* const context = static_cast<PCRE_TYPE(match_context)*>(context_.get());
  PCRE(set_offset_limit)(context, attempt.last);
  PCRE(set_match_limit)(context, attempt.most_steps);
  const int result =
      PCRE(match)(static_cast<PCRE_TYPE(code)*>(code.code_.get()),
                  reinterpret_cast<const Unit<Char>*>(subject.data()), subject.size(),
                  attempt.first, 0, static_cast<PCRE_TYPE(match_data)*>(data_.get()), context);
  if (result == PCRE2_ERROR_NOMATCH) return Outcome::NotFound;
  if (result == PCRE2_ERROR_MATCHLIMIT) return Outcome::Unfinished;
  if (result < 0) throw MatchError{"Maximum call stack size exceeded in a regular expression"};
  return Outcome::Found;
}

template <typename Char>
std::span<const size_t> PcreWorkspace<Char>::offsets() const {
  return {PCRE(get_ovector_pointer)(static_cast<PCRE_TYPE(match_data)*>(data_.get())),
          2 * capacity_};
}

std::string fail_unless_past(uint32_t group) { return "(?C{" + std::to_string(group) + "})"; }

bool is_known_property(const std::string& name) {
  try {
    const PcreCode<char> code("\\p{" + name + '}', {});
    return true;
  } catch (const PatternError&) {
    return false;
  }
}

template class PcreCode<char>;
template class PcreCode<char16_t>;
template class PcreCode<char32_t>;
template class PcreWorkspace<char>;
template class PcreWorkspace<char16_t>;
template class PcreWorkspace<char32_t>;

}  // namespace demovm::regexp
