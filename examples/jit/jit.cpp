#include "jit.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace jit {
namespace {

using porthole::CodeTier;

constexpr std::size_t cache_size = 1 << 20;
constexpr std::int64_t calls_until_hot = 20'000;

std::uint8_t* map_cache() {
  // A real VM would not leave its code writable.
  void* cache = mmap(nullptr, cache_size, PROT_READ | PROT_WRITE | PROT_EXEC,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (cache == MAP_FAILED) throw std::runtime_error("cannot map memory for code");
  return static_cast<std::uint8_t*>(cache);
}

template <typename T>
void save(std::ostream& image, const std::vector<T>& items) {
  image << items.size() << ':';
  image.write(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

template <typename T>
void load(std::istream& image, std::vector<T>& items) {
  std::size_t count = 0;
  if (image >> count && image.get() == ':' && count <= cache_size) {
    items.resize(count);
    if (image.read(reinterpret_cast<char*>(items.data()), count * sizeof(T))) return;
  }
  throw std::runtime_error("the image is damaged, or is another program's");
}

}  // namespace

Jit::Jit(Program program, std::string url, bool withhold_no_frame_ranges)
    : program_(std::move(program)),
      url_(std::move(url)),
      withhold_no_frame_ranges_(withhold_no_frame_ranges),
      table_(program_.size() + 2),
      slots_(&table_[1]),
      cache_(map_cache()) {
  table_.front().entry = this;
  table_.back().entry = reinterpret_cast<const void*>(on_hot);
}

Jit::~Jit() { munmap(cache_, cache_size); }

void Jit::compile_all() {
  for (std::size_t i = 0; i < program_.size(); ++i) {
    install(i, compile(program_, i, CodeTier::Unoptimized));
  }
}

void Jit::load_image(std::istream& image) {
  for (std::size_t function = 0; function < program_.size(); ++function) {
    Code code{.tier = static_cast<CodeTier>(image.get())};
    load(image, code.bytes);
    load(image, code.no_frame);
    load(image, code.lines);
    install(function, std::move(code));
  }
}

void Jit::save_image(std::ostream& image) const {
  std::vector<const Code*> current(program_.size());
  for (const Installed& each : installed_) current[each.function] = &each.code;
  for (const Code* code : current) {
    image.put(static_cast<char>(code->tier));
    save(image, code->bytes);
    save(image, code->no_frame);
    save(image, code->lines);
  }
}

// The sanitiser would look for a signature in front of the generated code.
__attribute__((no_sanitize("undefined"))) std::int64_t Jit::run(std::int64_t n) {
  return reinterpret_cast<Entry>(const_cast<void*>(slots_[1].entry))(n, slots_);
}

void Jit::collect() {
  const std::size_t demoted = 1 + collections_++ % (program_.size() - 1);
  install(demoted, compile(program_, demoted, CodeTier::Unoptimized));

  installed_.remove_if([this](const Installed& each) {
    if (is_current(each)) return false;
    if (observer_ != nullptr) observer_->on_code_deletion(each.start);
    return true;
  });
  cache_used_ = 0;
  for (Installed& each : installed_) {
    std::uint8_t* to = cache_ + cache_used_;
    cache_used_ += each.code.bytes.size();
    if (to == each.start) continue;
    std::memmove(to, each.start, each.code.bytes.size());
    if (observer_ != nullptr) observer_->on_code_move(each.start, to);
    slots_[each.function].entry = each.start = to;
  }

  // A copying collector moves the functions' own records, too.
  Program moved = program_;
  for (std::size_t i = 1; observer_ != nullptr && i < moved.size(); ++i) {
    observer_->on_function_move(&program_[i], &moved[i]);
  }
  program_ = std::move(moved);
}

void Jit::list_code(porthole::CodeObserver& observer) {
  for (const Installed& each : installed_) report(each, observer);
}

void Jit::on_hot(std::size_t function, Slot* slots) noexcept {
  Jit& jit = *static_cast<Jit*>(const_cast<void*>(slots[-1].entry));
  // With this mark, the time that compiling takes shows under the function that asked for it.
  const porthole::Crossing from_generated_code(jit, __builtin_frame_address(0));
  try {
    jit.install(function, compile(jit.program_, function, CodeTier::Optimized));
  } catch (const std::exception&) {
    return;  // It stays as it is. No exception could unwind through generated code.
  }
}

// The version that this replaces may still be on the stack, so it stays until `collect`.
void Jit::install(std::size_t function, Code code) {
  if (code.bytes.size() > cache_size - cache_used_) throw std::runtime_error("too much code");
  std::uint8_t* start = cache_ + cache_used_;
  cache_used_ += code.bytes.size();
  std::ranges::copy(code.bytes, start);
  installed_.push_back({function, start, std::move(code)});
  if (observer_ != nullptr) report(installed_.back(), *observer_);
  slots_[function] = {start, calls_until_hot};
}

void Jit::report(const Installed& installed, porthole::CodeObserver& observer) const {
  const Function& function = program_[installed.function];
  porthole::CodeInfo info{.start = installed.start,
                          .size = installed.code.bytes.size(),
                          .function = {function.name},
                          .tier = installed.code.tier,
                          .lines = installed.code.lines};
  if (const bool is_stub = function.line == 0; !is_stub) {
    info.function = {function.name, url_, {porthole::ScriptId{1}, function.line, 1}};
    info.function_address = &function;
  }
  if (!withhold_no_frame_ranges_) info.no_frame = installed.code.no_frame;
  observer.on_code_creation(info);
}

}  // namespace jit
