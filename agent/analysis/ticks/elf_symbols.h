// The functions of an ELF file, by where they lie in it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct Elf;

namespace porthole::analysis {

class ElfSymbols {
 public:
  /// A path that is missing or is no ELF file gives no symbols. Separate debug files are found by
  /// build id, on this machine only.
  explicit ElfSymbols(const std::string& path);

  /// The index of the function that holds this byte of the file.
  std::optional<std::size_t> find(std::uint64_t file_offset) const;
  /// Demangled.
  std::string name(std::size_t index) const;

 private:
  using File = std::unique_ptr<Elf, int (*)(Elf*)>;

  struct Segment {
    std::uint64_t file_offset;
    std::uint64_t size;
    std::uint64_t address;
  };
  struct Symbol {
    std::uint64_t address;
    std::uint64_t size;
    std::string_view name;  // Points into one of the files.
  };

  Elf* open(const std::string& path);
  void read_segments(Elf* file);
  void read_symbols(Elf* file);

  std::vector<File> files_;
  std::vector<Segment> segments_;
  std::vector<Symbol> symbols_;  // By address.
};

}  // namespace porthole::analysis
