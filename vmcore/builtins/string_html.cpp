// The old methods of String that wrap it in an HTML tag.
#include "builtins/string_methods.h"

namespace demovm {
namespace {

struct HtmlMethod {
  const char* name;
  std::string_view tag;
  std::string_view attribute;  // Its value is the argument.
};

constexpr std::array<HtmlMethod, 13> html_methods{{
    {"anchor", "a", " name"},
    {"big", "big"},
    {"blink", "blink"},
    {"bold", "b"},
    {"fixed", "tt"},
    {"fontcolor", "font", " color"},
    {"fontsize", "font", " size"},
    {"italics", "i"},
    {"link", "a", " href"},
    {"small", "small"},
    {"strike", "strike"},
    {"sub", "sub"},
    {"sup", "sup"},
}};

Value string_to_html(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const auto& method = *std::ranges::find(html_methods, args.callee->info->name, &HtmlMethod::name);
  const std::string tag(method.tag);
  StringBuilder html(vm);
  html.append_ascii('<' + tag);
  if (!method.attribute.empty()) {
    html.append_ascii(std::string(method.attribute) + "=\"");
    for (const char16_t unit : to_string(vm, args[0])->to_utf16()) {
      unit == '"' ? html.append_ascii("&quot;") : html.append(unit);
    }
    html.append(u'"');
  }
  html.append(u'>');
  html.append(string);
  html.append_ascii("</" + tag + '>');
  return html.build();
}

}  // namespace

void install_string_html(Vm& vm) {
  Builder prototype(vm, vm.intrinsics.string_prototype);
  for (const HtmlMethod& method : html_methods) {
    prototype.pure(method.name, method.attribute.empty() ? 0 : 1, string_to_html);
  }
}

}  // namespace demovm
