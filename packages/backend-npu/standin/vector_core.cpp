// One vector core: its buffer, its queues, and the rules that the hardware leaves to the programmer.
#include "vector_core.h"

#include <cmath>
#include <cstring>

#include "card.h"

namespace standin::core {
namespace {

constexpr uint32_t KIB = 1024, ALIGNMENT = 32, COMPARE_BYTES = 256, MAX_COPY_BYTES = 2097151;
constexpr size_t MAX_BUFFERS = 64, EVENTS = 8;
enum { LT, GT, EQ, LE, GE, NE };
enum { TENSOR_SCALAR_MODE = 1, TENSOR_TENSOR_MODE = 2 };
enum { CAST_NONE, CAST_RINT };
constexpr const char *NAMES[] = {"Exp", "Ln",        "Sqrt",    "Add",    "Sub", "Mul",
                                 "Div", "Duplicate", "Compare", "Select", "Cast", "ExpConfig"};

struct Buffer {
  enum State { FREE, ALLOCATED, QUEUED, DEQUEUED };
  Position position;
  /** The first of its queue's buffers. */
  int queue;
  std::vector<uint8_t> bytes;
  State state = FREE;
  /** By vector instructions, since the last barrier. */
  bool read = false, written = false;
};

struct Core {
  uint32_t index = 0, count = 0, usedBytes = 0;
  std::vector<Buffer> buffers;
} core;

void check(bool holds, const char *rule) { require(holds, VECTOR_EXCEPTION, rule); }
bool is950() { return product() == Product::Ascend950; }
uint32_t capacity() { return (is950() ? 248 : 184) * KIB; }

/** Moves a queue's buffer on to its next state. A negative `wanted` takes any. */
int advance(int queue, int wanted, Buffer::State from, Buffer::State to, const char *rule) {
  for (int index = 0; index < int(core.buffers.size()); index++) {
    Buffer &buffer = core.buffers[index];
    if (buffer.queue != queue || buffer.state != from || (wanted >= 0 && index != wanted)) continue;
    buffer.state = to;
    buffer.read = buffer.written = false;
    return index;
  }
  violate(VECTOR_EXCEPTION, rule);
}

Buffer &bufferOf(Operand operand) {
  check(operand.buffer >= 0, "a tensor has no buffer");
  return core.buffers[operand.buffer];
}

uint8_t *bytesOf(Operand operand, uint64_t bytes) {
  Buffer &buffer = bufferOf(operand);
  check(operand.byteOffset % ALIGNMENT == 0, "an on-chip address is not 32-byte aligned");
  check(operand.byteOffset + bytes <= buffer.bytes.size(), "an instruction runs past its buffer");
  return buffer.bytes.data() + operand.byteOffset;
}

/** An operand as a vector instruction sees it. */
struct Lanes {
  uint8_t *data = nullptr;
  int step = 0;
  DType dtype = F32;
  double at(uint32_t lane) const { return data ? load(data + lane * step, dtype).real : 0; }
};

Lanes lanesOf(Operand operand, uint32_t count, bool isMask, bool writes) {
  if (operand.scalar) return {static_cast<uint8_t *>(const_cast<void *>(operand.scalar)), 0, operand.dtype};
  const Buffer &buffer = bufferOf(operand);
  Buffer::State usable = buffer.position == INPUT ? Buffer::DEQUEUED : Buffer::ALLOCATED;
  check(buffer.position == WORK || buffer.state == usable,
        "a vector instruction is not ordered against a copy");
  check(!(buffer.written || (writes && buffer.read)) || is950(),
        "dependent vector instructions have no barrier between them");
  int size = sizeOf(operand.dtype);
  return {bytesOf(operand, isMask ? (count + 7) / 8 : uint64_t(count) * size), size, operand.dtype};
}

void checkTypes(Instruction instruction, DType to, DType from, int mode) {
  if (instruction == DUPLICATE) return check(sizeOf(to) > 1, "Duplicate takes no 8-bit type");
  if (instruction != CAST)
    return check(from == F32 || from == F16, "the instruction takes only half and float");
  bool widens = (to == F32 && isHalf(from)) || (to == F16 && from == U8);
  bool narrows = (from == F32 && isHalf(to)) || (from == F16 && to == U8);
  check(widens || narrows, "Cast does not convert between these types");
  check(mode == (widens ? CAST_NONE : CAST_RINT), "a rounding mode is not modelled");
}

bool holds(int mode, double a, double b) {
  const bool answers[] = {(a < b), (a > b), (a == b), (a <= b), (a >= b), (a != b)};
  return answers[mode];
}

double calculate(Instruction instruction, double x, double y) {
  constexpr double UNPROMISED = 12345;
  switch (instruction) {
    case EXP:
      return flushingExp(x);
    case CONFIGURED_EXP:
      require(product() == Product::Ascend950, VECTOR_EXCEPTION, "only a 950's Exp takes an ExpConfig");
      return std::exp(x);
    case LN:
      return std::log(x);
    case SQRT:
      return x <= 0 ? UNPROMISED : std::sqrt(x);
    case ADD:
      return x + y;
    case SUB:
      return x - y;
    case MUL:
      return x * y;
    case DIV:
      return x / y;
    default:
      return x;
  }
}

}  // namespace

void run(void (*kernel)(const uint64_t *), const uint64_t *args, uint32_t blocks) {
  for (uint32_t index = 0; index < blocks; index++) {
    core = {index, blocks};
    kernel(args);
    for (const Buffer &buffer : core.buffers)
      check(buffer.state == Buffer::FREE, "a kernel ended with a tensor not freed");
  }
}

int64_t blockIndex() { return core.index; }
int64_t blockCount() { return core.count; }

int reserve(Position position, int buffers, uint32_t bytes) {
  int queue = core.buffers.size();
  bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  check(core.usedBytes + uint64_t(buffers) * bytes <= capacity(), "the on-chip buffer is full");
  core.usedBytes += buffers * bytes;
  core.buffers.insert(core.buffers.end(), buffers, {position, queue, std::vector<uint8_t>(bytes, 0xff)});
  check(core.buffers.size() <= MAX_BUFFERS, "a kernel has more than 64 buffers");
  size_t alike = 0;
  for (const Buffer &buffer : core.buffers) alike += buffer.position == position;
  check(position == WORK || alike <= EVENTS, "the queues of one position have more than 8 buffers");
  return queue;
}

int allocate(int queue) {
  int index = advance(queue, -1, Buffer::FREE, Buffer::ALLOCATED, "a queue has no free buffer");
  memset(core.buffers[index].bytes.data(), 0xff, core.buffers[index].bytes.size());
  return index;
}

void enqueue(int queue, int buffer) {
  advance(queue, buffer, Buffer::ALLOCATED, Buffer::QUEUED, "EnQue came without AllocTensor");
}
int dequeue(int queue) {
  return advance(queue, -1, Buffer::QUEUED, Buffer::DEQUEUED, "DeQue found its queue empty");
}
void release(int queue, int buffer) {
  advance(queue, buffer, Buffer::DEQUEUED, Buffer::FREE, "FreeTensor came without DeQue");
}

void copy(Operand local, Global global, bool inward, uint32_t blocks, uint32_t bytes) {
  const Buffer &buffer = bufferOf(local);
  check(buffer.position == (inward ? INPUT : OUTPUT) &&
            buffer.state == (inward ? Buffer::ALLOCATED : Buffer::DEQUEUED),
        "a copy is not ordered against the vector instructions");
  check(blocks == 1, "a copy of several blocks is not modelled");
  check(bytes > 0 && bytes <= MAX_COPY_BYTES && bytes % sizeOf(local.dtype) == 0, "a copy has a bad length");
  check(global.address + bytes <= global.end, "a copy runs past its global tensor");
  uint8_t *near = bytesOf(local, bytes), *far = resolve(global.address, bytes).data;
  memcpy(inward ? near : far, inward ? far : near, bytes);
}

void compute(Instruction instruction, Operand result, Operand a, Operand b, Operand mask, int mode,
             uint32_t count) {
  checkTypes(instruction, result.dtype, a.dtype, mode);
  if (instruction == COMPARE)
    check(count * sizeOf(a.dtype) % COMPARE_BYTES == 0, "Compare does not span a multiple of 256 bytes");
  if (instruction == SELECT) {
    check(mode == (b.scalar ? TENSOR_SCALAR_MODE : TENSOR_TENSOR_MODE),
          "Select's mode does not match its operands");
    check(core.usedBytes + 8 * KIB <= capacity() || is950(), "Select needs 8 KiB of the buffer left free");
  }
  Lanes out = lanesOf(result, count, instruction == COMPARE, true), left = lanesOf(a, count, false, false);
  Lanes right = b.scalar || b.buffer >= 0 ? lanesOf(b, count, false, false) : Lanes{};
  Lanes bits = instruction == SELECT ? lanesOf(mask, count, true, false) : Lanes{};
  for (Operand source : {a, b, mask})
    if (source.buffer >= 0) bufferOf(source).read = true;
  bufferOf(result).written = true;

  double skew = settings.miscompiled == NAMES[instruction] ? 1.001 : 1;
  for (uint32_t lane = 0; lane < count; lane++) {
    double x = left.at(lane), y = right.at(lane);
    if (instruction == COMPARE) {
      uint8_t &byte = out.data[lane / 8];
      byte = (lane % 8 ? byte : 0) | holds(mode, x, y) << lane % 8;
      continue;
    }
    x = skew * calculate(instruction, x, y);
    if (instruction == SELECT && !(bits.data[lane / 8] >> lane % 8 & 1)) x = y;
    store(out.data + lane * out.step, out.dtype, isFloat(out.dtype) ? ofReal(x) : ofWhole(std::lrint(x)));
  }
}

void barrier() {
  for (Buffer &buffer : core.buffers) buffer.read = buffer.written = false;
}

}  // namespace standin::core
