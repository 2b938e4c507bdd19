#include "shell/module_resolver.h"

#include <filesystem>

#include "builtins/builder.h"
#include "builtins/json.h"
#include "shell/source_file.h"

namespace demovm {
namespace {

namespace fs = std::filesystem;
using Found = std::optional<fs::path>;

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

Found find_file(const fs::path& path) {
  for (const char* extension : {"", ".js", ".json"}) {
    fs::path candidate = path.string() + extension;
    if (is_file(candidate)) return candidate;
  }
  return std::nullopt;
}

// Undefined if the folder has no package.json, or that has no such field.
Local<Value> package_field(Vm& vm, const fs::path& folder, std::string_view name) {
  const fs::path manifest = folder / "package.json";
  if (is_file(manifest)) {
    const auto package = read_json_file(vm, manifest);
    if (package->is_object()) return get(vm, package, name);
  }
  return Local<Value>(vm, Value::undefined());
}

Found find_file_or_folder(Vm& vm, const fs::path& path) {
  if (Found file = find_file(path)) return file;
  const auto main = package_field(vm, path, "main");
  if (main->is_string()) {
    const fs::path entry = path / to_utf8(vm, main);
    if (Found file = find_file(entry)) return file;
    if (Found index = find_file(entry / "index")) return index;
  }
  return find_file(path / "index");
}

// Follows conditions and lists of fallbacks within "exports" down to a relative path.
std::optional<std::string> choose_target(Vm& vm, Handle<Value> target) {
  vm.check_native_stack();
  if (target->is_string()) return to_utf8(vm, target);
  if (!target->is_object()) return std::nullopt;
  const LocalList keys = own_keys(vm, target.as<Object>(), KeyFilter::EnumerableStrings);
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::string condition = describe_key(keys.key(i));
    if (target->is<Array>() || condition == "require" || condition == "node" ||
        condition == "default") {
      if (auto chosen = choose_target(vm, get(vm, target, keys.key(i)))) return chosen;
    }
  }
  return std::nullopt;
}

// `subpath` is "." or "./more".
std::optional<std::string> find_export(Vm& vm, Handle<Value> exports, const std::string& subpath) {
  if (subpath == ".") {
    const auto main = get(vm, exports, subpath);
    return choose_target(vm, main->is_undefined() ? exports : Handle<Value>(main));
  }
  if (!exports->is_object()) return std::nullopt;
  if (const auto exact = get(vm, exports, subpath); !exact->is_undefined()) {
    return choose_target(vm, exact);
  }

  // Of the patterns that match, the one with the most text before its star wins.
  std::optional<std::string> best;
  size_t best_star = 0;
  const LocalList keys = own_keys(vm, exports.as<Object>(), KeyFilter::EnumerableStrings);
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::string pattern = describe_key(keys.key(i));
    const size_t star = pattern.find('*');
    if (star == std::string::npos || star < best_star || subpath.size() < pattern.size() ||
        !subpath.starts_with(pattern.substr(0, star)) ||
        !subpath.ends_with(pattern.substr(star + 1))) {
      continue;
    }
    best_star = star;
    best = choose_target(vm, get(vm, exports, keys.key(i)));
    if (const size_t place = best ? best->find('*') : std::string::npos;
        place != std::string::npos) {
      best->replace(place, 1, subpath, star, subpath.size() - pattern.size() + 1);
    }
  }
  return best;
}

Found find_in_packages(Vm& vm, const fs::path& packages, const std::string& request) {
  const size_t name_end = request.find('/', request.starts_with('@') ? request.find('/') + 1 : 0);
  const std::string name = request.substr(0, name_end);
  const auto exports = package_field(vm, packages / name, "exports");
  if (exports->is_nullish()) return find_file_or_folder(vm, packages / request);
  const auto target = find_export(vm, exports, '.' + request.substr(name.size()));
  return target ? find_file(packages / name / *target) : std::nullopt;
}

Found find_module(Vm& vm, const std::string& request, const fs::path& folder) {
  if (request.empty() || request.find('\0') != std::string::npos) return std::nullopt;
  const fs::path first_part = *fs::path(request).begin();
  if (first_part == "/" || first_part == "." || first_part == "..") {
    return find_file_or_folder(vm, (folder / request).lexically_normal());
  }
  for (fs::path above = folder;; above = above.parent_path()) {
    if (Found found = find_in_packages(vm, above / "node_modules", request)) return found;
    if (!above.has_relative_path()) return std::nullopt;
  }
}

}  // namespace

std::optional<std::string> resolve_module(Vm& vm, const std::string& request,
                                          const std::string& folder) {
  const Found found = find_module(vm, request, folder);
  if (!found) return std::nullopt;
  std::error_code error;
  const fs::path real = fs::canonical(*found, error);
  return error ? *found : real;
}

std::u16string read_module_source(Vm& vm, const std::string& path) {
  try {
    return read_source_file(path);
  } catch (const std::system_error& error) {
    throw_error(vm, ErrorType::Error, error.what());
  }
}

Local<Value> read_json_file(Vm& vm, const std::string& path) {
  return json_parse(vm, read_module_source(vm, path), path + ": ");
}

}  // namespace demovm
