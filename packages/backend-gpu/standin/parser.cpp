// Decodes a module of one entry with one parameter. Whatever it does not know is an error.
#include <cstdlib>
#include <string_view>

#include "kernel.h"

namespace standin {
namespace {

using Token = std::string_view;
template <class T> using Names = std::map<Token, T>;
constexpr uint64_t MAX_PARAMETER_BYTES = 4096, MAX_SHARED_BYTES = 48 * 1024;

const Opcodes &opcodes() {
  static const Opcodes all = [] {
    Opcodes table{{"bra", {"l", nullptr, Flow::Branch}},
                  {"bar.sync", {"0", nullptr, Flow::Barrier}},
                  {"ret", {"", nullptr, Flow::Return}}};
    addArithmetic(table);
    addMovement(table);
    return table;
  }();
  return all;
}

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool inWord(char c) {
  return isDigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '.' || c == '%';
}

class Parser {
 public:
  explicit Parser(const std::string &source) : cursor(source.c_str()) {
    kernel.source = source;
    take();
  }

  Kernel module() {
    header();
    while (!accept("}")) {
      if (accept(".reg"))
        registers();
      else if (accept(".shared"))
        sharedArray();
      else
        statement();
    }
    if (!next.empty()) fail("text after the entry", next);
    for (const auto &[at, label] : branches) {
      line = kernel.code[at].line;
      if (!labels.count(label)) fail("unknown label", label);
      kernel.code[at].offset = labels[label];
    }
    // Running off the end returns.
    kernel.code.push_back({&opcodes().find("ret")->second, {}, 0, -1, false, line});
    return std::move(kernel);
  }

 private:
  struct Bank {
    char kind;
    int first, count;
  };

  Kernel kernel;
  const char *cursor;
  Token next, parameter;
  /** Of the last token taken, and of the next. */
  int line = 1, nextLine = 1;
  Names<Bank> banks;
  Names<uint64_t> arrays, labels;
  uint64_t sharedBytes = 0;
  std::map<size_t, Token> branches;

  [[noreturn]] void fail(const char *cause, Token token) const {
    throw Failure{INVALID_PTX,
                  "line " + std::to_string(line) + "; error: " + cause + " '" + std::string(token) + "'"};
  }

  Token take() {
    const Token taken = next;
    line = nextLine;
    for (; *cursor == ' ' || *cursor == '\t' || *cursor == '\n'; cursor++) nextLine += *cursor == '\n';
    const char *start = cursor;
    while (inWord(*cursor)) cursor++;
    if (cursor == start && *cursor) cursor++;
    next = Token(start, cursor - start);
    return taken;
  }

  bool accept(Token token) { return next == token && (take(), true); }

  void expect(std::initializer_list<Token> tokens) {
    for (Token token : tokens)
      if (take() != token) fail("expected", token);
  }

  /** As in C, a leading 0 means octal. */
  uint64_t number(Token token) const {
    char *end;
    const uint64_t value = std::strtoull(token.data(), &end, 0);
    if (token.empty() || end != token.data() + token.size()) fail("not a number:", token);
    return value;
  }

  Token byteArray(uint64_t &bytes) {
    expect({".align", "8", ".b8"});
    const Token name = take();
    expect({"["});
    bytes = number(take());
    expect({"]"});
    if (bytes == 0) fail("no bytes in", name);
    return name;
  }

  void header() {
    expect({".version", "6.4", ".target"});
    const Token target = take();
    if (target.substr(0, 3) != "sm_") fail("unknown target", target);
    kernel.architecture = number(target.substr(3));
    expect({".address_size", "64", ".visible", ".entry"});
    kernel.name = take();
    expect({"(", ".param"});
    parameter = byteArray(kernel.parameterBytes);
    if (kernel.parameterBytes > MAX_PARAMETER_BYTES) fail("too many bytes in", parameter);
    expect({")"});
    if (accept(".reqntid")) kernel.requiredThreads = number(take());
    expect({"{"});
  }

  void registers() {
    const Token type = take(), prefix = take();
    const char kind = type == ".pred" ? 'p' : type == ".b32" ? 'r' : type == ".b64" ? 'd' : 0;
    if (!kind) fail("unknown type", type);
    expect({"<"});
    const int count = number(take());
    expect({">", ";"});
    if (!banks.emplace(prefix, Bank{kind, kernel.registers, count}).second) fail("a second", prefix);
    kernel.registers += count;
  }

  void sharedArray() {
    uint64_t bytes;
    const Token name = byteArray(bytes);
    expect({";"});
    if ((sharedBytes += bytes) > MAX_SHARED_BYTES) fail("too much shared memory at", name);
    kernel.sharedArrays.push_back(bytes);
    if (!arrays.emplace(name, kernel.sharedArrays.size() * SHARED_SPACING).second) fail("a second", name);
  }

  int constant(uint64_t value) {
    const auto [entry, isNew] = kernel.constants.emplace(value, kernel.registers);
    kernel.registers += isNew;
    return entry->second;
  }

  int variable(char kind) {
    const Token name = take();
    const size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto bank = banks.find(name.substr(0, digits));
    if (bank == banks.end() || number(name.substr(digits)) >= uint64_t(bank->second.count))
      fail("unknown register", name);
    if (bank->second.kind != kind) fail("wrong type of register", name);
    return bank->second.first + number(name.substr(digits));
  }

  int value(char kind) {
    if (next.empty() || !isDigit(next[0])) return variable(kind);
    const Token text = take();
    const uint64_t bits = number(text);
    if (kind != 'd' && bits >> (kind == 'r' ? 32 : 1)) fail("too wide an immediate", text);
    return constant(bits);
  }

  /** Only mov reads a special register or takes an array's address. */
  int moved() {
    if (accept("%tid.x")) return THREAD_ID;
    if (accept("%ctaid.x")) return BLOCK_ID;
    return arrays.count(next) ? constant(arrays[take()]) : value('r');
  }

  int address(char space, Instruction &instruction) {
    expect({"["});
    const int base = space == 'k' ? (expect({parameter}), constant(0)) : variable(space == 'g' ? 'd' : 'r');
    if (accept("+")) instruction.offset = number(take());
    if (instruction.offset > INT32_MAX) fail("too large an offset before", next);
    expect({"]"});
    return base;
  }

  /** The forms of one name differ in where their braces are. */
  const Opcode *opcode(Token name) const {
    const Token operands(next.data(), std::strcspn(next.data(), ";"));
    const auto braces = [](Token text) { return text.find('{') == Token::npos ? 0 : text[0] == '{' ? 1 : 2; };
    for (auto [each, end] = opcodes().equal_range(std::string(name)); each != end; ++each)
      if (braces(each->second.form) == braces(operands)) return &each->second;
    fail("unknown instruction", name);
  }

  void statement() {
    Instruction instruction{};
    if (accept("@")) {
      instruction.negated = accept("!");
      instruction.guard = variable('p');
    }
    const Token name = take();
    if (instruction.guard < 0 && accept(":")) {
      if (!labels.emplace(name, kernel.code.size()).second) fail("a second", name);
      return;
    }
    instruction.line = line;
    instruction.opcode = opcode(name);
    int count = 0;
    for (const char *part = instruction.opcode->form.c_str(); *part; part++) {
      if (*part == '=')
        instruction.operands[count++] = variable(*++part);
      else if (std::strchr("prd", *part))
        instruction.operands[count++] = name == "mov.u32" ? moved() : value(*part);
      else if (std::strchr("gsk", *part))
        instruction.operands[count++] = address(*part, instruction);
      else if (*part == 'l')
        branches[kernel.code.size()] = take();
      else
        expect({Token(part, 1)});
    }
    expect({";"});
    for (; count < 4; count++) instruction.operands[count] = instruction.operands[1];
    kernel.code.push_back(instruction);
  }
};

}  // namespace

Kernel parse(const std::string &source) { return Parser(source).module(); }

}  // namespace standin
