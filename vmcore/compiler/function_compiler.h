// Generates the bytecode of one function, in one pass over its syntax tree.
//
// Registers are handed out and taken back like a stack. An expression compiled into() a variable's
// register writes it only as its last step, so `x = [x, f()]` may be compiled straight into `x`.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "compiler/assembler.h"
#include "heap/value.h"
#include "syntax/scope.h"
#include "syntax/syntax_error.h"

namespace demovm::syntax {

/// What the functions of one script share while they are compiled.
struct Compilation {
  StringIndex string(const Name* name);

  CompiledScript& script;
  Names& names;
  const RecursionGuard& guard;
  /// By Name::id.
  std::vector<StringIndex> string_indices;
};

/// What to call a function or class that does not name itself.
struct Naming {
  const Name* name = nullptr;
  /// For profiles only.
  const Name* inferred = nullptr;
  /// Holds a key that gives the name at run time.
  std::optional<Register> key;
  Definition definition = Definition::Value;
};

enum class Binding : bool { Assign, Initialize };

class FunctionCompiler : private Assembler {
 public:
  /// `this_function` is the innermost function, this one included, that is not an arrow.
  FunctionCompiler(Compilation& compilation, Function& function, Function& this_function);

  void compile(const Naming& naming);

 private:
  using Action = std::function<void()>;

  /// Takes back the registers that were handed out while it lived.
  class Temporaries {
   public:
    explicit Temporaries(FunctionCompiler& owner) : owner_(owner), mark_(owner.next_register_) {}
    /// For an instruction that ends by writing `result`: its operands may go there meanwhile.
    Temporaries(FunctionCompiler& owner, Register result);
    Temporaries(const Temporaries&) = delete;
    ~Temporaries() { owner_.next_register_ = mark_; }

   private:
    FunctionCompiler& owner_;
    Register mark_;
  };

  /// Keeps a scope open, and its variables in their registers, while it lives.
  class OpenScope {
   public:
    OpenScope(FunctionCompiler& owner, Scope* scope);
    OpenScope(const OpenScope&) = delete;
    ~OpenScope();

   private:
    FunctionCompiler& owner_;
    Temporaries registers_;
    Scope* outer_;
    Register outer_first_scratch_;
    /// Its variables' entries in Bytecode::named_registers.
    size_t first_name_;
    size_t end_name_;
  };

  /// A variable or a property, with the parts of the latter evaluated.
  struct Reference {
    Node* node;
    Register object = 0;
    Register key = 0;
    /// For `super.x`, this is `this`. Otherwise it is the object.
    Register receiver = 0;
  };

  struct Iterator {
    Register object;
    Register next;
    bool is_async = false;
  };

  /// A `break`, a `continue`, or with no statement a `return`.
  struct Exit {
    const Node* statement = nullptr;
    bool continues = false;

    bool operator==(const Exit&) const = default;
  };

  /// Code that must run whenever its block is left: `finally`, or the closing of an iterator.
  struct Cleanup {
    /// Holds what is being returned or thrown meanwhile.
    Register value;
    /// The ways out that the block turned out to have, and where each now goes instead.
    std::vector<std::pair<Exit, Label>> exits;
    CodeRange covers;
  };

  /// Either the place that an exit leads to, or a cleanup that every exit must go through.
  struct Control {
    Exit exit;
    Label label{};
    Cleanup* cleanup = nullptr;
  };

  // function_compiler.cpp: registers, constants and the function as a whole
  Register temporary();
  Register scratch_for(Register result);
  Register holding(Immediate value);
  void load(Immediate value, Register result);
  void move(Register from, Register to);
  void jump_if_identical(Register value, Immediate to, bool expected, Label label);
  uint32_t add_constant(ConstantRecipe::Kind kind, uint32_t index);
  uint32_t list_constant(ConstantRecipe::Kind kind, std::vector<uint32_t> list);
  uint32_t string_constant(const Name* name);
  void describe_function(const Naming& naming);
  void compile_body();
  void bind_implicit_variables();
  void bind_arguments();
  void bind_parameters();
  void bind_body_variables();
  void compile_with_epilogue();

  // variables.cpp
  void open_scope(Scope& scope);
  void place_incoming_variables();
  void name_register(Register index, const Name* name);
  Register context() const;
  format::GetSlot slot_of(const Variable& variable, Register value) const;
  std::optional<Register> register_of(const Variable* variable) const;
  std::optional<Register> plain_register(Node* target, Binding binding) const;
  void check_initialized(const Variable& variable, Register index, SourcePosition position);
  Register read(const Variable& variable, SourcePosition position = Variable::never - 1);
  void load_variable(const Variable& variable, SourcePosition position, Register result);
  void load_identifier(const Identifier& name, Register result);
  Register peek_receiver();
  void initialize(const Variable& variable, Register value);
  void store_identifier(const Identifier& name, Register value, Binding binding);

  // references.cpp
  Reference reference(Node* node, SourcePosition until);
  Reference reference_to_update(Node* node, SourcePosition until);
  void skip_if_absent(const Link& link, Register base);
  void load(const Reference& reference, Register result);
  void store(const Reference& reference, Register value, Binding binding = Binding::Assign);
  void load_named(Register object, const Name* name, Register result);
  void load_private(const Reference& reference, Register result);
  void store_private(const Reference& reference, Register value);
  void compile_optional_chain(Register result, Immediate if_absent, const Action& chain);
  void compile_delete(Node* operand, Register result);
  void compile_assignment(Assignment& node, std::optional<Register> result);
  void compile_logical_assignment(Assignment& node, Register result);
  void compile_update(Update& node, std::optional<Register> result);
  void assign(Node* target, Node* value, Binding binding, std::optional<Register> result);
  Naming naming_for(Node* target, Node* value);

  // patterns.cpp
  void bind_target(Node* target, Register value, Binding binding);
  void bind_element(Node* element, Binding binding, const std::function<void(Register)>& fetch);
  void apply_default(const Assignment& with_default, Register value);
  void bind_array_pattern(const ArrayLiteral& pattern, Register value, Binding binding);
  void bind_object_pattern(const ObjectLiteral& pattern, Register value, Binding binding);
  void collect_remaining(const Iterator& iterator, Register result);

  // expressions.cpp
  void into(Node* node, Register result, const Naming& naming = {});
  Register value_of(Node* node, SourcePosition until = 0);
  Register copy_of(Node* node);
  void discard(Node* node);
  void compile_unary(Unary& node, Register result);
  void compile_arithmetic(Binary& node, Register result);
  void emit_operation(TokenType operation, SourcePosition position, Register left, Node* right,
                      Register result);
  void compile_logical(Binary& node, Register result);
  void short_circuit(TokenType operation, Register value, Label label);
  void compile_conditional(Conditional& node, Register result);
  void compile_boolean(Node* test, Register result);
  void branch(Node* test, bool expected, Label label);
  void branch_on_logical(Binary& node, bool expected, Label label);
  void jump_on_comparison(const Binary& node, Register left, bool expected, Label label);
  std::optional<Immediate> immediate_value(Node* node) const;

  // literals.cpp
  void compile_template(const TemplateLiteral& node, Register result);
  void compile_template_object(const TemplateObject& node, Register result);
  void compile_array(const Node& site, Nodes elements, Register result);
  void compile_object(const ObjectLiteral& node, Register result);
  size_t start_object(const Node& site, std::span<const Property> properties, Register object);
  void define_property(Register object, const Property& property, bool in_class);
  void load_key(const Property& property, Register result);
  Naming naming_of(const Property& property, Register key);
  static const Name* plain_key(const Property& property);
  uint32_t compile_function(Function& node, const Naming& naming);
  void compile_closure(Function& node, Register result, const Naming& naming);

  // classes.cpp
  void compile_class(Class& node, Register result, const Naming& naming);
  void create_private_names(const Class& node);
  void define_member(const Property& member, Register holder);
  Register initializer_closure(const ClassSide& side, const char16_t* name);
  void compile_field(const Property& field);
  void brand_receiver();
  void initialize_instance(Register instance);
  void compile_super_call(const SuperCall* node, Register result);

  // calls.cpp
  void compile_call(Call& node, Register result);
  std::pair<Register, std::optional<Register>> callee_and_receiver(Node* callee,
                                                                   SourcePosition until);
  void compile_new(New& node, Register result);
  void finish_call(Opcode opcode, const Node& site, SourceRange subject, format::CallWith call,
                   Nodes arguments);
  void call_method(Register callee, Register receiver, std::optional<Register> argument,
                   Register result);

  // suspension.cpp
  void compile_yield(Yield& node, Register result);
  void compile_delegation(Yield& node, Register result);
  void await(Register value, Register result);
  void jump_on_mode(Register mode, ResumeMode wanted, bool expected, Label label);
  void jump_if_done(Register result, bool expected, Label label);
  void step_async(const Iterator& iterator, Register value, Label body);
  void close_async(const Iterator& iterator);

  // statements.cpp
  void compile_block(Block& node);
  void hoist_functions(Nodes statements);
  void compile_statement(Node* node);
  void reset_completion();
  void compile_declaration(const Declaration& node);
  void compile_block_function(const FunctionDeclaration& node);
  void compile_if(If& node);
  void compile_loop(Loop& node);
  void compile_for_each(ForEach& node);
  void compile_for_in(ForEach& node, Register subject);
  void compile_for_of(ForEach& node, Register subject);
  void compile_iteration(ForEach& node, Register value);
  void compile_switch(Switch& node);

  // control.cpp
  void with_exit(const Exit& exit, const Action& body);
  void take_exit(const Exit& exit, Register value = 0);
  Cleanup with_cleanup(const Action& body);
  void start_handler(CodeRange covers, Register exception);
  void close_on_leaving(const Iterator& iterator, const Cleanup& cleanup);
  void close(const Iterator& iterator);
  void compile_try(Try& node);
  void compile_try_catch(Try& node);
  void compile_finalizer(Block& block);

  Compilation& compilation_;
  Names& names_;
  Function& function_;
  Function& this_function_;
  Bytecode& out_;
  Scope* scope_ = nullptr;
  Register next_register_ = fixed_register::count;
  /// Registers below this one may hold variables, and so are not written before their time.
  Register first_scratch_ = fixed_register::count;
  std::unordered_map<const Name*, uint32_t> string_constants_;
  std::vector<Control> controls_;
  /// Where the optional chain being compiled skips to.
  Label chain_end_{};
  /// In a script, holds the value of the last statement that had one.
  std::optional<Register> completion_;
  Register generator_ = 0;
  Register promise_ = 0;
};

}  // namespace demovm::syntax
