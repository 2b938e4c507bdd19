#include "shell/encodings.h"

#include <strings.h>
#include <unistr.h>

#include "builtins/builder.h"

namespace demovm {
namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

[[noreturn]] void throw_invalid_character(Vm& vm) {
  const auto error = new_error(vm, ErrorType::Error, "Invalid character");
  put_own(vm, error, vm.names.name, source_atom(vm, "InvalidCharacterError"), attribute::hidden);
  throw_value(vm, error);
}

Value btoa(Vm& vm, const CallArgs& args) {
  std::string text;
  uint32_t bits = 0;
  int count = 0;
  for (const char16_t byte : to_string(vm, args[0])->to_utf16()) {
    if (byte > 0xFF) throw_invalid_character(vm);
    bits = bits << 8 | byte;
    for (count += 8; count >= 6; count -= 6) text += base64_digits[bits >> (count - 6) & 63];
  }
  if (count > 0) text += base64_digits[bits << (6 - count) & 63];
  return new_string(vm, text.append(-text.size() % 4, '='));
}

Value atob(Vm& vm, const CallArgs& args) {
  std::string text = to_utf8(vm, args[0]);
  std::erase_if(text,
                [](char c) { return std::string_view(" \t\n\f\r").find(c) != std::string::npos; });
  if (text.size() % 4 == 0) text.resize(text.size() - text.ends_with('=') - text.ends_with("=="));
  if (text.size() % 4 == 1) throw_invalid_character(vm);

  std::string bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const char digit : text) {
    const size_t value = base64_digits.find(digit);
    if (value == std::string_view::npos) throw_invalid_character(vm);
    bits = bits << 6 | value;
    for (count += 6; count >= 8; count -= 8) bytes += static_cast<char>(bits >> (count - 8));
  }
  return new_string(vm, TextView(bytes));
}

Local<Object> new_coder(Vm& vm, const CallArgs& args) {
  require_new(vm, args);
  auto coder = new_instance<Object>(vm, args, vm.intrinsics.object_prototype);
  put_own(vm, coder, "encoding", source_atom(vm, "utf-8"), attribute::enumerable);
  return coder;
}

Value construct_encoder(Vm& vm, const CallArgs& args) { return new_coder(vm, args); }

Value encode(Vm& vm, const CallArgs& args) {
  const std::string text = args[0]->is_undefined() ? "" : to_utf8(vm, args[0]);
  const auto& type =
      vm.intrinsics.typed_array_constructors[static_cast<size_t>(ElementType::Uint8)];
  const auto bytes = construct(vm, type, Value::number(text.size()));
  std::ranges::copy(std::as_bytes(std::span(text)), bytes->as<TypedArray>()->data);
  return bytes;
}

bool read_option(Vm& vm, Handle<Value> options, std::string_view name) {
  return !options->is_nullish() && to_boolean(get(vm, options, name));
}

Value construct_decoder(Vm& vm, const CallArgs& args) {
  const auto decoder = new_coder(vm, args);
  const std::string label = args[0]->is_undefined() ? "utf-8" : to_utf8(vm, args[0]);
  if (strcasecmp(label.c_str(), "utf-8") != 0 && strcasecmp(label.c_str(), "utf8") != 0) {
    throw_range_error(vm, "The \"" + label + "\" encoding is not supported");
  }
  for (const char* name : {"fatal", "ignoreBOM"}) {
    put_own(vm, decoder, name, Value::boolean(read_option(vm, args[1], name)),
            attribute::enumerable);
  }
  return decoder;
}

std::string_view bytes_of(Vm& vm, Value source) {
  const auto view = [](const std::byte* data, size_t size) {
    return std::string_view(reinterpret_cast<const char*>(data), size);
  };
  if (source.is_undefined()) return {};
  if (const auto* const all = source.try_as<ArrayBuffer>())
    return view(all->data, all->byte_length);
  if (const auto* const part = source.try_as<DataView>()) return view(part->data, part->length);
  const auto* const array = source.try_as<TypedArray>();
  if (array == nullptr)
    throw_type_error(vm, describe(source) + " is not a buffer or a view of one");
  return view(array->data, array->length * element_size(array->type));
}

Value decode(Vm& vm, const CallArgs& args) {
  const bool is_fatal = read_option(vm, args.this_value, "fatal");
  const bool keeps_mark = read_option(vm, args.this_value, "ignoreBOM");
  if (read_option(vm, args[1], "stream"))
    throw_type_error(vm, "Decoding a stream is not supported");
  std::string_view bytes = bytes_of(vm, args[0]);
  if (is_fatal && u8_check(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size())) {
    throw_type_error(vm, "The encoded data was not valid for encoding utf-8");
  }
  if (!keeps_mark && bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return new_string(vm, bytes);
}

void define_coder(Vm& vm, const char* name, NativeEntry construct, const char* method,
                  NativeEntry entry) {
  const auto prototype = new_plain_object(vm);
  define_constructor(vm, {name, 0, construct, Purity::Pure}, prototype);
  Builder(vm, prototype).pure(method, 0, entry).tag(name);
}

}  // namespace

void install_encodings(Vm& vm) {
  Builder(vm, vm.global).pure("atob", 1, atob).pure("btoa", 1, btoa);
  define_coder(vm, "TextEncoder", construct_encoder, "encode", encode);
  define_coder(vm, "TextDecoder", construct_decoder, "decode", decode);
}

}  // namespace demovm
