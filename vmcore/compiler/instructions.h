// The instruction set. An instruction is a two-byte opcode followed by the operands of its format.
#pragma once

#include "compiler/bytecode.h"

namespace demovm {

class Value;
struct Object;
struct Shape;

// Instructions follow one another without padding.
#pragma pack(push, 2)

// The type of an operand says what an instruction does with it; compiler/liveness.cpp relies on
// that. An instruction writes its outputs last, so one of them may also be an input.
namespace operand {

template <class T, class Role>
struct Operand {
  Operand() = default;
  Operand(T initial) : value(initial) {}
  operator T() const { return value; }

  T value;
};

using In = Operand<Register, struct InRole>;
using Out = Operand<Register, struct OutRole>;
using InOut = Operand<Register, struct InOutRole>;
/// The number of In operands that follow the instruction.
using ArgumentCount = Operand<uint16_t, struct ArgumentCountRole>;
/// An index into the function's constants.
using Constant = Operand<uint32_t, struct ConstantRole>;
/// Where to jump, counted from the end of the instruction. Always the last operand.
using Target = Operand<int32_t, struct TargetRole>;
template <class T>
using Literal = Operand<T, struct LiteralRole>;
using Flag = Literal<uint16_t>;

/// Consecutive registers, all read.
struct InRange {
  Register first;
  Register count;
};

/// What an access found last time. See interpreter/inline_caches.h.
struct Cache {
  enum class Kind : uint32_t { Own, Inherited, OwnAccessor, InheritedAccessor, Added };

  const Shape* shape;
  /// A Slot.
  uint32_t slot;
  Kind kind;
  /// The rest is not for Kind::Own.
  uint64_t epoch;
  union {
    Value* inherited;
    Object* holder;
    const Shape* new_shape;
  };
};

}  // namespace operand

/// A call with more arguments passes them in an array.
inline constexpr size_t max_listed_arguments = 255;

/// What DefineKeyed makes. The last three are the hidden ones that classes have.
enum class Definition : uint16_t { Value, Getter, Setter, Method, ClassGetter, ClassSetter };
enum class ResumeMode : int32_t { Next, Throw, Return };
enum class Failure : uint16_t {
  AssignmentToConstant,
  AsyncGenerator,
  DeleteOfSuper,
  NoPrivateGetter,
  NoPrivateSetter,
  NoThrowMethod,
};

// clang-format off
namespace format {
using namespace operand;

struct None {};
struct Read { In value; };
struct Write { Out result; };
struct Modify { InOut value; };
struct Unary { Out result; In value; };
struct Binary { Out result; In left; In right; };
struct BinaryInt { Out result; In left; Literal<int32_t> right; };
/// `result` is the number from before the addition.
struct PostAdd { Out result; InOut value; Literal<int32_t> amount; };
/// The cache is of where the constructor keeps its `prototype`.
struct InstanceOf { Out result; In left; In right; Cache cache; };
struct Pair { In object; In value; };
struct Immediate { Out result; Literal<uint64_t> bits; };
struct Load { Out result; Constant constant; };
struct Named { In value; Constant name; };
struct Fail { Literal<Failure> failure; };

struct Jump { Target target; };
/// Jumps if the outcome of the test is `expected`.
struct Test { In value; Flag expected; Target target; };
struct TestBits { In value; Literal<uint64_t> bits; Flag expected; Target target; };
struct Compare { In left; In right; Flag expected; Target target; };
struct CompareInt { In left; Literal<int32_t> right; Flag expected; Target target; };

/// The first `var_count` variables start undefined, and the others uninitialised.
struct NewContext { Out result; In parent; Constant names; Literal<uint32_t> var_count; };
struct GetSlot { Out result; In context; Literal<uint16_t> depth; Literal<uint32_t> slot; };
struct SetSlot { In value; In context; Literal<uint16_t> depth; Literal<uint32_t> slot; };
struct GetGlobal { Out result; Constant name; Cache cache; };
struct SetGlobal { In value; Constant name; Cache cache; };

struct GetNamed { Out result; In object; Constant name; Cache cache; };
struct SetNamed { In object; In value; Constant name; Cache cache; };
struct GetKeyed { Out result; In object; In key; };
struct SetKeyed { In object; In key; In value; };
struct Define { In object; In key; In value; Literal<Definition> definition; };
struct NameFunction { In function; In key; Literal<Definition> definition; };
struct GetSuper { Out result; In base; In key; In receiver; };
struct SetSuper { In base; In key; In receiver; In value; };
struct CopyProperties { In object; In source; InRange excluded; };

struct NewArray { Out result; InRange values; };
struct NewObject { Out result; InRange values; Constant shape; };
struct NewRegExp { Out result; Constant pattern; Constant flags; };
struct NewArguments { Out result; Flag reveals_callee; };
struct Closure { Out result; In context; Constant constant; };
/// `heritage` is the hole if the class extends nothing.
struct NewClass { Out result; Out prototype; In context; In heritage; Constant code; };

struct Call { Out result; In callee; ArgumentCount count; };
/// `extra` is the receiver of a call, and the new.target of a construction.
struct CallWith { Out result; In callee; In extra; ArgumentCount count; };
struct CallSpread { Out result; In callee; In extra; In arguments; };

/// An iteration takes two registers: an iterator and its `next`, or an array and an index. The
/// first becomes undefined once the iterator has finished or failed.
struct Open { Out iterator; Out next; In iterable; };
/// Jumps if there was a value.
struct Step { Out result; InOut iterator; InOut next; Target target; };
struct Close { In iterator; In next; };
struct StepKeys { Out result; In object; In keys; InOut index; Target target; };

/// When it is resumed, `result` is what was sent and `mode` a ResumeMode.
struct Suspend { Out result; Out mode; In generator; In value; };
struct Await { Out result; Out mode; InOut generator; In value; In promise; };

}  // namespace format

#define DEMOVM_INSTRUCTIONS(X)                                                                     \
  /* Variables */                                                                                  \
  X(Move, Unary) X(LoadImmediate, Immediate) X(LoadConstant, Load) X(CheckInitialized, Named)      \
  X(NewContext, NewContext) X(CloneContext, Modify)                                                \
  X(GetSlot, GetSlot) X(PeekSlot, GetSlot) X(SetSlot, SetSlot) X(InitSlot, SetSlot)                \
  X(DeclareGlobals, None) X(GetGlobal, GetGlobal) X(PeekGlobal, Load) X(SetGlobal, SetGlobal)      \
  X(InitGlobal, Named) X(HoistGlobal, Named) X(DeleteGlobal, Load)                                 \
  /* Operators */                                                                                  \
  X(Add, Binary) X(Subtract, Binary) X(Multiply, Binary) X(Divide, Binary) X(Remainder, Binary)    \
  X(Power, Binary) X(BitAnd, Binary) X(BitOr, Binary) X(BitXor, Binary) X(ShiftLeft, Binary)       \
  X(ShiftRight, Binary) X(ShiftRightUnsigned, Binary)                                              \
  X(AddInt, BinaryInt) X(SubtractInt, BinaryInt) X(MultiplyInt, BinaryInt)                         \
  X(RemainderInt, BinaryInt) X(BitAndInt, BinaryInt) X(BitOrInt, BinaryInt)                        \
  X(ShiftLeftInt, BinaryInt) X(ShiftRightInt, BinaryInt) X(ShiftRightUnsignedInt, BinaryInt)       \
  X(Increment, Unary) X(Decrement, Unary) X(Negate, Unary) X(BitNot, Unary) X(Not, Unary)          \
  X(TypeOf, Unary) X(ToNumber, Unary) X(AppendString, Binary) X(ToKey, Unary)                      \
  X(ToKeyOf, GetKeyed) X(PostAdd, PostAdd) X(In, Binary) X(InstanceOf, InstanceOf)                 \
  /* Jumps */                                                                                      \
  X(Jump, Jump) X(JumpIfTruthy, Test) X(JumpIfNullish, Test) X(JumpIfIdentical, TestBits)          \
  X(JumpIfEqual, Compare) X(JumpIfStrictEqual, Compare) X(JumpIfLess, Compare)                     \
  X(JumpIfLessEqual, Compare) X(JumpIfGreater, Compare) X(JumpIfGreaterEqual, Compare)             \
  X(JumpIfEqualInt, CompareInt) X(JumpIfStrictEqualInt, CompareInt) X(JumpIfLessInt, CompareInt)   \
  X(JumpIfLessEqualInt, CompareInt) X(JumpIfGreaterInt, CompareInt)                                \
  X(JumpIfGreaterEqualInt, CompareInt)                                                             \
  /* Properties */                                                                                 \
  X(GetNamed, GetNamed) X(GetLength, GetNamed) X(SetNamed, SetNamed) X(DefineNamed, SetNamed)      \
  X(GetKeyed, GetKeyed) X(SetKeyed, SetKeyed) X(DefineKeyed, Define) X(Delete, GetKeyed)           \
  X(GetPrototype, Unary) X(SetPrototype, Pair) X(GetSuper, GetSuper) X(SetSuper, SetSuper)         \
  X(NewPrivateName, Load) X(GetPrivate, GetKeyed) X(SetPrivate, SetKeyed)                          \
  X(DefinePrivate, SetKeyed) X(HasPrivate, GetKeyed) X(CopyProperties, CopyProperties)             \
  /* Making objects */                                                                             \
  X(NewObject, NewObject) X(NewArray, NewArray) X(Append, Pair) X(AppendSpread, Pair)              \
  X(NewRegExp, NewRegExp) X(NewClosure, Closure) X(NewClass, NewClass)                             \
  X(NameFunction, NameFunction) X(NewArguments, NewArguments) X(NewMappedArguments, Closure)       \
  X(NewRest, Write)                                                                                \
  /* Calls */                                                                                      \
  X(Call, Call) X(CallMethod, CallWith) X(CallSpread, CallSpread) X(Construct, CallWith)           \
  X(ConstructSpread, CallSpread) X(Return, Read) X(ReturnUndefined, None)                          \
  X(DerivedResult, Binary) X(Exit, None)                                                           \
  /* Errors */                                                                                     \
  X(Throw, Read) X(Rethrow, Read) X(Fail, Fail) X(CheckCoercible, Read) X(CheckResult, Read)       \
  X(CheckThisUnbound, Read) X(RefuseDirectEval, Read)                                              \
  /* Iteration and suspension */                                                                   \
  X(OpenIteration, Open) X(OpenIterator, Open) X(OpenAsyncIterator, Open) X(Step, Step)            \
  X(Close, Close) X(OpenKeys, Open) X(StepKeys, StepKeys)                                          \
  X(NewGenerator, Write) X(Start, Suspend) X(Yield, Suspend) X(YieldResult, Suspend)               \
  X(NewPromise, Write) X(Await, Await) X(Resolve, Pair) X(Reject, Pair)
// clang-format on

enum class Opcode : uint16_t {
#define X(name, layout) name,
  DEMOVM_INSTRUCTIONS(X)
#undef X
};

/// A type for each instruction's operands.
namespace op {
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define X(name, layout)                            \
  struct name : format::layout {                   \
    using Format = format::layout;                 \
    static constexpr Opcode opcode = Opcode::name; \
  };
DEMOVM_INSTRUCTIONS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)
}  // namespace op

#pragma pack(pop)

template <class Format>
inline constexpr size_t operands_size = std::is_empty_v<Format> ? 0 : sizeof(Format);

inline Opcode opcode_at(const std::byte* pc) { return *reinterpret_cast<const Opcode*>(pc); }

template <class Format>
Format& operands_at(std::byte* pc) {
  return *reinterpret_cast<Format*>(pc + sizeof(Opcode));
}

}  // namespace demovm
