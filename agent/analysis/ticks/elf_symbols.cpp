#include "analysis/ticks/elf_symbols.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <filesystem>
#include <span>

namespace porthole::analysis {
namespace {

std::string debug_file_path(Elf* file) {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(file, &bytes);
  if (size < 2) return "";
  const std::span id(static_cast<const unsigned char*>(bytes), size);
  return fmt::format("/usr/lib/debug/.build-id/{:02x}/{:02x}.debug", id.front(),
                     fmt::join(id.subspan(1), ""));
}

}  // namespace

ElfSymbols::ElfSymbols(const std::string& path) {
  elf_version(EV_CURRENT);
  Elf* file = open(path);
  if (file == nullptr) return;
  read_segments(file);
  read_symbols(file);
  if (Elf* debug_file = open(debug_file_path(file))) read_symbols(debug_file);
  // Of several names for one address, `find` meets the last: the widest, and then the shortest,
  // which is "free" and not "__libc_free".
  std::ranges::sort(symbols_, [](const Symbol& a, const Symbol& b) {
    if (a.address != b.address) return a.address < b.address;
    return a.size != b.size ? a.size < b.size : a.name.size() > b.name.size();
  });
}

std::optional<std::size_t> ElfSymbols::find(std::uint64_t file_offset) const {
  const auto segment = std::ranges::find_if(segments_, [&](const Segment& candidate) {
    return file_offset - candidate.file_offset < candidate.size;
  });
  if (segment == segments_.end()) return std::nullopt;
  const std::uint64_t address = file_offset - segment->file_offset + segment->address;
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::address);
  if (after == symbols_.begin()) return std::nullopt;
  const auto symbol = std::prev(after);
  if (address - symbol->address >= symbol->size) return std::nullopt;
  return symbol - symbols_.begin();
}

std::string ElfSymbols::name(std::size_t index) const {
  const std::string name(symbols_[index].name);
  // The demangler also takes type codes, and would turn a C function "f" into "float".
  return name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
}

Elf* ElfSymbols::open(const std::string& path) {
  // The path comes from a log, and opening a pipe or a device could block or do something.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return nullptr;
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  File file(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr), elf_end);
  const bool is_elf = elf_kind(file.get()) == ELF_K_ELF && elf_cntl(file.get(), ELF_C_FDREAD) == 0;
  close(descriptor);
  return is_elf ? files_.emplace_back(std::move(file)).get() : nullptr;
}

void ElfSymbols::read_segments(Elf* file) {
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(file, i, &header) != nullptr; ++i) {
    if (header.p_type != PT_LOAD) continue;
    segments_.push_back({header.p_offset, header.p_filesz, header.p_vaddr});
  }
}

void ElfSymbols::read_symbols(Elf* file) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(file, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
      const int type = GELF_ST_TYPE(symbol.st_info);
      const bool is_code = type == STT_FUNC || type == STT_GNU_IFUNC;
      if (!is_code || symbol.st_size == 0 || symbol.st_shndx == SHN_UNDEF) continue;
      if (const char* name = elf_strptr(file, header.sh_link, symbol.st_name)) {
        symbols_.push_back({symbol.st_value, symbol.st_size, name});
      }
    }
  }
}

}  // namespace porthole::analysis
