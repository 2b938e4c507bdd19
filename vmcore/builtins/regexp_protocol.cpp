// The methods that String's match, matchAll, replace, search and split hand their work to.
//
// The specification has them call `exec`, which makes an array for each match. For a plain RegExp,
// they run its program directly.
#include "builtins/regexp_exec.h"
#include "builtins/text_search.h"

namespace demovm {
namespace {

using regexp::Capture;

struct Stepping {
  bool is_global;
  bool is_unicode;
};

Stepping stepping_of(std::string_view flags) {
  return {flags.find('g') != not_found, flags.find('u') != not_found};
}

Local<String> read_flags(Vm& vm, Handle<Object> regexp) {
  return to_string(vm, get(vm, regexp, vm.names.flags));
}

uint64_t next_character(const String* subject, uint64_t index, bool is_unicode) {
  const bool is_pair =
      is_unicode && index < subject->length && subject->view().code_point_at(index) > 0xFFFF;
  return index + (is_pair ? 2 : 1);
}

// Calls each() after every match of a plain RegExp, or after the first if it is not global.
template <typename Each>
void for_each_plain_match(Vm& vm, Handle<RegExp> regexp, Handle<String> subject, Each&& each) {
  const Local program(vm, regexp->program.get());
  const regexp::Flags flags = flags_of(regexp);
  if (!flags.global) {
    if (*run_regexp(vm, regexp, subject) != nullptr) each(program, last_captures(vm)[0]);
    return;
  }
  set_last_index(vm, regexp, 0);
  for (uint64_t start = 0; run_program(vm, program, subject, start);) {
    const Capture match = last_captures(vm)[0];
    each(program, match);
    start = match.is_empty() ? next_character(subject, match.end, flags.unicode) : match.end;
  }
}

// Gives the text of a match, and makes sure that an empty one is not found again.
Local<String> step_past(Vm& vm, Handle<Object> regexp, Handle<String> subject, Handle<Value> result,
                        bool is_unicode) {
  auto matched = to_string(vm, get_index(vm, result, 0));
  if (matched->length == 0) {
    const uint64_t index = get_last_index(vm, regexp);
    set_last_index(vm, regexp, next_character(subject, index, is_unicode));
  }
  return matched;
}

// Calls each(result, text) for every result of a global expression's `exec`.
template <typename Each>
void for_each_result(Vm& vm, Handle<Object> regexp, Handle<String> subject, bool is_unicode,
                     Each&& each) {
  set_last_index(vm, regexp, 0);
  while (true) {
    const auto result = generic_exec(vm, regexp, subject);
    if (result->is_null()) return;
    each(result, step_past(vm, regexp, subject, result, is_unicode));
  }
}

Value regexp_match(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  const auto subject = to_string(vm, args[0]);
  const bool is_plain = is_plain_regexp(vm, regexp);
  const Stepping stepping = is_plain ? Stepping{flags_of(regexp->as<RegExp>()).global, false}
                                     : stepping_of(read_flags(vm, regexp)->to_utf8());
  if (!stepping.is_global) return generic_exec(vm, regexp, subject);

  const auto matches = new_array(vm);
  if (is_plain) {
    for_each_plain_match(vm, regexp.as<RegExp>(), subject, [&](auto& /*program*/, Capture match) {
      array_push(vm, matches, capture_value(vm, subject, match));
    });
  } else {
    for_each_result(vm, regexp, subject, stepping.is_unicode,
                    [&](auto& /*result*/, Handle<String> text) { array_push(vm, matches, text); });
  }
  return matches->length > 0 ? Value(matches) : Value::null();
}

Value regexp_match_all(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  const auto subject = to_string(vm, args[0]);
  const auto species = species_constructor(vm, regexp, vm.intrinsics.regexp_constructor);
  const auto flags = read_flags(vm, regexp);
  const auto matcher = construct(vm, species, regexp, flags);
  set_last_index(vm, matcher, get_last_index(vm, regexp));

  const auto iterator =
      new_object<RegExpStringIterator>(vm, vm.intrinsics.regexp_string_iterator_prototype);
  const Stepping stepping = stepping_of(flags->to_utf8());
  iterator->matcher.set(vm, matcher);
  iterator->iterated.set(vm, subject);
  iterator->is_global = stepping.is_global;
  iterator->is_unicode = stepping.is_unicode;
  return iterator;
}

Value match_iterator_next(Vm& vm, const CallArgs& args) {
  const auto iterator = this_as<RegExpStringIterator>(vm, args);
  if (iterator->matcher.is_hole()) return new_iterator_result(vm, Value::undefined(), true);
  vm.check_write(iterator);
  const Local matcher(vm, iterator->matcher.get());
  const Local subject(vm, iterator->iterated.get());
  const auto result = generic_exec(vm, matcher, subject);
  if (result->is_null() || !iterator->is_global) iterator->matcher.clear();
  if (result->is_null()) return new_iterator_result(vm, Value::undefined(), true);
  if (iterator->is_global) step_past(vm, matcher, subject, result, iterator->is_unicode);
  return new_iterator_result(vm, result, false);
}

Value regexp_search(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  const auto subject = to_string(vm, args[0]);
  const auto ensure_last_index = [&](Handle<Value> wanted) {
    auto found = get(vm, regexp, vm.names.last_index);
    if (!same_value(vm, found, wanted)) set(vm, regexp, vm.names.last_index, wanted);
    return found;
  };
  const auto previous = ensure_last_index(Value::int32(0));
  const auto result = generic_exec(vm, regexp, subject);
  ensure_last_index(previous);
  return result->is_null() ? Value::int32(-1) : *get(vm, result, vm.names.index);
}

// Builds the result of replace() from its matches, in order.
class Rewriter {
 public:
  Rewriter(Vm& vm, Handle<String> subject, Handle<Value> replacement)
      : vm_(vm), subject_(subject), replacement_(vm, replacement), captures_(vm), out_(vm) {}

  void replace_last_match(Handle<RegExpProgram> program, Capture match) {
    keep_until(match.start);
    if (const String* const text = replacement_.fixed_text()) {
      out_.append(text);
    } else {
      captures_.values().clear();
      for (const Capture capture : last_captures(vm_)) {
        captures_.push_back(capture_value(vm_, subject_, capture));
      }
      const auto groups = new_groups_object(vm_, program, subject_);
      replacement_.append_to(out_, {subject_, done_, captures_, groups});
    }
    done_ = match.end;
  }

  // `result` came from script, so it may say anything.
  void replace_result(Handle<Object> result) {
    const uint64_t count = length_of_array_like(vm_, result);
    const auto matched = to_string(vm_, get_index(vm_, result, 0));
    const uint64_t index = to_length(vm_, get(vm_, result, vm_.names.index));
    const size_t position = std::min<uint64_t>(index, subject_->length);
    captures_.values().assign(1, matched);
    for (uint64_t i = 1; i < count; ++i) {
      const auto capture = get_index(vm_, result, i);
      captures_.push_back(capture->is_undefined() ? *capture : Value(to_string(vm_, capture)));
    }
    auto groups = get(vm_, result, vm_.names.groups);
    if (!groups->is_undefined() && !replacement_.is_function())
      groups = Value(to_object(vm_, groups));

    StringBuilder text(vm_);
    replacement_.append_to(text, {subject_, position, captures_, groups});
    if (position < done_) return;
    keep_until(position);
    out_.append(text.view());
    done_ += matched->length;
  }

  Value finish() {
    if (done_ == 0 && out_.size() == 0) return subject_;
    if (done_ < subject_->length) keep_until(subject_->length);
    return out_.build();
  }

 private:
  void keep_until(size_t position) {
    out_.append(subject_->view().substr(done_, position - done_));
    done_ = position;
  }

  Vm& vm_;
  Handle<String> subject_;
  Replacement replacement_;
  LocalList captures_;
  StringBuilder out_;
  size_t done_ = 0;
};

Value regexp_replace(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  const auto subject = to_string(vm, args[0]);
  Rewriter rewriter(vm, subject, args[1]);
  if (is_plain_regexp(vm, regexp)) {
    for_each_plain_match(vm, regexp.as<RegExp>(), subject, [&](auto& program, Capture match) {
      rewriter.replace_last_match(program, match);
    });
    return rewriter.finish();
  }

  LocalList results(vm);
  if (const Stepping stepping = stepping_of(read_flags(vm, regexp)->to_utf8());
      stepping.is_global) {
    for_each_result(vm, regexp, subject, stepping.is_unicode,
                    [&](Handle<Value> result, const auto& /*text*/) { results.push_back(result); });
  } else if (const auto result = generic_exec(vm, regexp, subject); !result->is_null()) {
    results.push_back(result);
  }
  for (size_t i = 0; i < results.size(); ++i) rewriter.replace_result(results[i].as<Object>());
  return rewriter.finish();
}

// Where a separator is, and its groups.
struct Separator {
  uint32_t start;
  uint32_t end;
  Local<Value> result;  // Of `exec`; or the hole, and then last_captures() has the groups.
};

// find(from) gives the next Separator, if there is one.
template <typename Find>
Value split_with(Vm& vm, const CallArgs& args, Handle<String> subject, bool is_unicode,
                 Find&& find) {
  const uint32_t limit = args[1]->is_undefined() ? UINT32_MAX : to_uint32(vm, args[1]);
  const auto pieces = new_array(vm);
  if (limit == 0 || (subject->length == 0 && find(0))) return pieces;
  const auto add_unless_last = [&](Handle<Value> piece) {
    array_push(vm, pieces, piece);
    return pieces->length < limit;
  };

  uint32_t piece_start = 0;
  for (uint32_t from = 0; from < subject->length;) {
    const std::optional<Separator> found = find(from);
    if (!found || found->start == subject->length) break;
    if (found->end == piece_start) {
      from = next_character(subject, found->start, is_unicode);
      continue;
    }
    if (!add_unless_last(substring(vm, subject, piece_start, found->start))) return pieces;
    const bool is_direct = found->result->is_hole();
    const uint64_t count =
        is_direct ? last_captures(vm).size() : length_of_array_like(vm, found->result.as<Object>());
    for (uint64_t i = 1; i < count; ++i) {
      const auto group = is_direct ? capture_value(vm, subject, last_captures(vm)[i])
                                   : get_index(vm, found->result, i);
      if (!add_unless_last(group)) return pieces;
    }
    from = piece_start = found->end;
  }
  array_push(vm, pieces, substring(vm, subject, piece_start, subject->length));
  return pieces;
}

Value regexp_split(Vm& vm, const CallArgs& args) {
  const auto regexp = this_as<Object>(vm, args);
  const auto subject = to_string(vm, args[0]);
  const auto species = species_constructor(vm, regexp, vm.intrinsics.regexp_constructor);
  if (species->is_identical(vm.intrinsics.regexp_constructor) && is_plain_regexp(vm, regexp) &&
      !flags_of(regexp->as<RegExp>()).sticky) {
    const Local program(vm, regexp->as<RegExp>()->program.get());
    return split_with(vm, args, subject, code_of(program).flags().unicode,
                      [&](uint32_t from) -> std::optional<Separator> {
                        if (!run_program(vm, program, subject, from)) return std::nullopt;
                        const Capture match = last_captures(vm)[0];
                        return Separator{static_cast<uint32_t>(match.start),
                                         static_cast<uint32_t>(match.end), Local<Value>(vm)};
                      });
  }

  std::string flags = read_flags(vm, regexp)->to_utf8();
  if (flags.find('y') == not_found) flags += 'y';
  const bool is_unicode = stepping_of(flags).is_unicode;
  const auto splitter = construct(vm, species, regexp, new_string(vm, flags));
  return split_with(vm, args, subject, is_unicode, [&](uint32_t from) -> std::optional<Separator> {
    do {
      if (subject->length > 0) set_last_index(vm, splitter, from);
      if (const auto result = generic_exec(vm, splitter, subject); !result->is_null()) {
        const uint64_t end = subject->length > 0 ? get_last_index(vm, splitter) : 0;
        return Separator{from, static_cast<uint32_t>(std::min<uint64_t>(end, subject->length)),
                         result};
      }
      from = next_character(subject, from, is_unicode);
    } while (from < subject->length);
    return std::nullopt;
  });
}

}  // namespace

void install_regexp_protocol(Vm& vm) {
  Builder(vm, vm.intrinsics.regexp_prototype)
      .pure(vm.symbols.match, 1, regexp_match)
      .pure(vm.symbols.match_all, 1, regexp_match_all)
      .pure(vm.symbols.replace, 2, regexp_replace)
      .pure(vm.symbols.search, 1, regexp_search)
      .pure(vm.symbols.split, 2, regexp_split);
  Builder(vm, vm.intrinsics.regexp_string_iterator_prototype)
      .pure("next", 0, match_iterator_next)
      .tag("RegExp String Iterator");
}

}  // namespace demovm
