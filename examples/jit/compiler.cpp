#include "compiler.h"

#include <asmjit/x86.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace jit {
namespace {

using namespace asmjit::x86;
using porthole::CodeTier;

class Compiler {
 public:
  Compiler(const Program& program, CodeTier tier) : program_(program), code_{.tier = tier} {
    holder_.init(asmjit::Environment::host());
    holder_.attach(&a_);
  }

  Code function(std::size_t index) && {
    const Function& function = program_[index];
    code_.lines.push_back({here(), function.line});
    // Until rbp is set, it is still the caller's, and the profiler must be told so.
    without_frame(0, [&] { a_.push(rbp); });
    without_frame(8, [&] { a_.mov(rbp, rsp); });
    a_.push(rdi);
    a_.push(rsi);
    if (code_.tier == CodeTier::Unoptimized) count_call(index);
    for (const Word& word : function.body) {
      code_.lines.push_back({here(), word.line});
      compile(word);
      if (code_.tier == CodeTier::Unoptimized) spill();
    }
    if (!open_ifs_.empty() || function.body.empty() || function.body.back().text != "return") {
      throw std::runtime_error(function.name + " must close each 'if' and end with 'return'");
    }
    return finish();
  }

  Code hash_stub() && {
    code_.tier = CodeTier::None;
    without_frame(0, [&] {
      a_.mov(rax, 0x9e3779b97f4a7c15);
      a_.imul(rax, rdi);
      a_.shr(rax, 40);
      a_.ret();
    });
    return finish();
  }

 private:
  static Mem argument() { return qword_ptr(rbp, -8); }
  static Mem slots() { return qword_ptr(rbp, -16); }
  static Mem slot(std::size_t index, std::size_t field = offsetof(Slot, entry)) {
    return qword_ptr(rsi, static_cast<std::int32_t>(index * sizeof(Slot) + field));
  }

  void count_call(std::size_t index) {
    const asmjit::Label cold = a_.newLabel();
    a_.dec(slot(index, offsetof(Slot, calls_until_hot)));
    a_.jnz(cold);
    a_.mov(rdi, index);
    a_.and_(rsp, -16);
    a_.call(slot(program_.size()));
    a_.mov(rsi, slots());
    a_.lea(rsp, slots());
    a_.bind(cold);
  }

  void compile(const Word& word) {
    const std::map<std::string_view, Inst::Id> operators = {
        {"+", Inst::kIdAdd}, {"-", Inst::kIdSub}, {"*", Inst::kIdImul},
        {"&", Inst::kIdAnd}, {"<", Inst::kIdCmp}, {">>", Inst::kIdSar}};
    const std::string& text = word.text;
    const auto callee = std::ranges::find(program_, text, &Function::name);
    if (text == "n" || text.find_first_not_of("0123456789") == std::string::npos) {
      spill();
      text == "n" ? a_.mov(rax, argument()) : a_.mov(rax, std::stoll(text));
    } else if (const auto op = operators.find(text); op != operators.end()) {
      pop(rcx);
      pop(rax);
      text == ">>" ? a_.sar(rax, cl) : a_.emit(op->second, rax, rcx);
      if (text == "<") {
        a_.setl(al);
        a_.movzx(eax, al);
      }
    } else if (callee != program_.end()) {
      pop(rdi);
      a_.call(slot(callee - program_.begin()));
    } else {
      return control(word);
    }
    top_is_in_rax_ = true;
  }

  void control(const Word& word) {
    if (word.text == "if") {
      pop(rax);
      a_.test(rax, rax);
      a_.jz(open_ifs_.emplace_back(a_.newLabel()));
    } else if (word.text == "then" && !open_ifs_.empty()) {
      spill();
      a_.bind(open_ifs_.back());
      open_ifs_.pop_back();
    } else if (word.text == "return") {
      pop(rax);
      a_.leave();
      without_frame(0, [&] { a_.ret(); });  // Each return has an epilogue of its own.
    } else {
      throw std::runtime_error("line " + std::to_string(word.line) + ": unexpected " + word.text);
    }
  }

  void spill() {
    if (std::exchange(top_is_in_rax_, false)) a_.push(rax);
  }

  void pop(const Gp& into) {
    if (!std::exchange(top_is_in_rax_, false)) {
      a_.pop(into);
    } else if (into != rax) {
      a_.mov(into, rax);
    }
  }

  void without_frame(std::uint32_t return_address_at, const auto& emit) {
    const std::uint32_t begin = here();
    emit();
    code_.no_frame.push_back({begin, here(), return_address_at});
  }

  std::uint32_t here() const { return static_cast<std::uint32_t>(a_.offset()); }

  Code finish() {
    code_.bytes.assign(a_.bufferData(), a_.bufferPtr());
    return std::move(code_);
  }

  const Program& program_;
  Code code_;
  asmjit::CodeHolder holder_;
  Assembler a_;
  std::vector<asmjit::Label> open_ifs_;
  bool top_is_in_rax_ = false;
};

}  // namespace

Program parse(std::istream& source) {
  Program program{{.name = "hash"}};
  std::string text;
  for (std::uint32_t line = 1; std::getline(source, text); ++line) {
    std::istringstream words(text);
    for (std::string word; words >> word;) {
      if (word == ":" && words >> word) {
        program.push_back({word, line});
      } else {
        program.back().body.push_back({word, line});
      }
    }
  }
  if (program.size() < 2) throw std::runtime_error("the program has no function");
  return program;
}

Code compile(const Program& program, std::size_t function, CodeTier tier) {
  Compiler compiler(program, tier);
  return function == 0 ? std::move(compiler).hash_stub() : std::move(compiler).function(function);
}

}  // namespace jit
