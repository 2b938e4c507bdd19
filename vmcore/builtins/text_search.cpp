#include "builtins/text_search.h"

#include <boost/algorithm/searching/knuth_morris_pratt.hpp>

#include "builtins/builder.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

using boost::algorithm::knuth_morris_pratt_search;

const TextView dollar_sign(std::string_view("$"));
// The standard search is quicker, but at worst compares the whole part at each position.
constexpr size_t short_part = 32;

// Calls search(text, part) with two string views of the text's width.
template <typename Search>
size_t search_in_one_width(TextView text, TextView part, Search&& search) {
  if (text.is_wide()) {
    return part.is_wide() ? search(text.utf16(), part.utf16())
                          : search(text.utf16(), std::u16string_view(part.to_utf16()));
  }
  if (!part.is_wide()) return search(text.latin1(), part.latin1());
  if (!part.fits_latin1()) return not_found;
  return search(text.latin1(),
                std::string_view(std::string(part.utf16().begin(), part.utf16().end())));
}

}  // namespace

size_t find_text(TextView text, TextView part, size_t from) {
  if (from + part.size() > text.size()) return not_found;
  return search_in_one_width(text, part, [from](auto all, auto some) {
    if (some.size() <= short_part) return all.find(some, from);
    const auto [start, end] =
        knuth_morris_pratt_search(all.begin() + from, all.end(), some.begin(), some.end());
    return start == end ? not_found : start - all.begin();
  });
}

size_t find_last_text(TextView text, TextView part, size_t from) {
  if (part.size() > text.size()) return not_found;
  const TextView searched = text.substr(0, std::min(from, text.size()) + part.size());
  return search_in_one_width(searched, part, [](auto all, auto some) {
    if (some.size() <= short_part) return all.rfind(some);
    const auto [end, start] =
        knuth_morris_pratt_search(all.rbegin(), all.rend(), some.rbegin(), some.rend());
    return start == end ? not_found : all.rend() - start;
  });
}

Replacement::Replacement(Vm& vm, Handle<Value> replacement)
    : vm_(vm), replacement_(vm, replacement) {
  if (replacement->is_callable()) return;
  replacement_ = to_string(vm, replacement);
  is_fixed_ = find_text(replacement_->as<String>()->view(), dollar_sign) == not_found;
}

void Replacement::append_to(StringBuilder& out, const Substitution& match) const {
  if (is_function()) return append_call(out, match);
  for (size_t done = 0;;) {
    const TextView text = replacement_->as<String>()->view();
    const size_t dollar = find_text(text, dollar_sign, done);
    out.append(text.substr(done, dollar - done));
    if (dollar == not_found) return;
    const size_t size = append_reference(out, match, dollar);
    if (size == 0) out.append(u'$');
    done = dollar + std::max<size_t>(size, 1);
  }
}

void Replacement::append_call(StringBuilder& out, const Substitution& match) const {
  LocalList arguments(vm_);
  arguments.values().reserve(match.captures.size() + 3);
  for (const Value capture : match.captures.span()) arguments.push_back(capture);
  arguments.push_back(Value::number(match.position));
  arguments.push_back(match.subject);
  if (!match.groups->is_undefined()) arguments.push_back(match.groups);
  const auto result = call_with_list(vm_, replacement_, Value::undefined(), arguments.span());
  out.append(to_string(vm_, result));
}

// Returns the size of the reference that starts at `dollar`, or 0 if none does.
size_t Replacement::append_reference(StringBuilder& out, const Substitution& match,
                                     size_t dollar) const {
  const TextView text = replacement_->as<String>()->view();
  const auto at = [&](size_t offset) {
    return dollar + offset < text.size() ? text[dollar + offset] : 0;
  };
  const TextView subject = match.subject->view();
  const String* const matched = match.captures[0]->as<String>();
  switch (at(1)) {
    case '$': out.append(u'$'); return 2;
    case '&': out.append(matched); return 2;
    case '`': out.append(subject.substr(0, match.position)); return 2;
    case '\'':
      out.append(subject.substr(std::min(match.position + matched->length, subject.size())));
      return 2;
    case '<': {
      const size_t close = find_text(text, std::string_view(">"), dollar);
      if (close == not_found || match.groups->is_undefined()) return 0;
      const auto name = substring(vm_, replacement_.as<String>(), dollar + 2, close);
      const auto capture = get(vm_, match.groups, string_key(vm_, name));
      if (!capture->is_undefined()) out.append(to_string(vm_, capture));
      return close + 1 - dollar;
    }
    default: break;
  }

  if (!syntax::is_digit(at(1))) return 0;
  size_t group = at(1) - '0';
  size_t size = 2;
  if (syntax::is_digit(at(2)) && group * 10 + (at(2) - '0') < match.captures.size()) {
    group = group * 10 + (at(2) - '0');
    size = 3;
  }
  if (group == 0 || group >= match.captures.size()) return 0;
  if (match.captures[group]->is_string()) out.append(match.captures[group]->as<String>());
  return size;
}

}  // namespace demovm
