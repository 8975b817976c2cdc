// Runs a grid one block at a time, and a block one warp at a time, from barrier to barrier.
#include <algorithm>
#include <numeric>

#include "kernel.h"

namespace standin {
namespace {

constexpr size_t RETURNED = SIZE_MAX;

/** Where a warp's lanes are. Those furthest behind run first, so lanes that part meet again as soon as they
 * can. */
using Paths = std::map<size_t, Mask>;

std::string sourceLine(const Kernel &kernel, int line) {
  size_t start = 0;
  for (int before = 1; before < line; before++) start = kernel.source.find('\n', start) + 1;
  start = kernel.source.find_first_not_of(' ', start);
  return "line " + std::to_string(line) + ": " +
         kernel.source.substr(start, kernel.source.find('\n', start) - start);
}

Mask guarded(Warp &warp, const Instruction &instruction) {
  const Register &guard = warp.definite(warp.registers[instruction.guard], "a guard is undefined");
  Mask passing = 0;
  FOR_LANES(lane, warp.active) passing |= Mask(guard.lanes[lane] != instruction.negated) << lane;
  return passing;
}

/** Runs a warp from `start`, and says where it goes on after its next barrier, or that it has returned. */
size_t advance(const Kernel &kernel, Warp &warp, size_t start, uint64_t &steps) {
  const Mask everyLane =
      ALL_LANES >> std::max(0, warp.firstThread + WARP_SIZE - int(warp.block.launch.threads));
  Paths paths{{start, everyLane}};
  size_t at = start;
  try {
    while (!paths.empty()) {
      at = paths.begin()->first;
      Mask lanes = paths.begin()->second;
      paths.erase(paths.begin());
      const size_t meeting = paths.empty() ? RETURNED : paths.begin()->first;
      for (; lanes && at != meeting; at++) {
        const Instruction &instruction = kernel.code[at];
        require(++steps <= warp.block.launch.watchdog, LAUNCH_TIMEOUT,
                "a block does not finish; no other block need run while it waits");
        warp.active = lanes;
        if (instruction.guard >= 0) warp.active = guarded(warp, instruction);
        if (!warp.active) continue;

        const Flow flow = instruction.opcode->flow;
        if (flow == Flow::Next) {
          instruction.opcode->execute(warp, instruction);
        } else if (flow == Flow::Barrier) {
          require(warp.active == everyLane, ILLEGAL_INSTRUCTION, "only some lanes of a warp reach a barrier");
          return at + 1;
        } else {
          if (flow == Flow::Branch) paths[instruction.offset] |= warp.active;
          lanes &= ~warp.active;
          at++;
          break;
        }
      }
      if (lanes) paths[at] |= lanes;
    }
  } catch (Failure &failure) {
    failure.rule += " (" + sourceLine(kernel, kernel.code[at].line) + ")";
    throw;
  }
  return RETURNED;
}

void fill(Register &to, uint64_t first, uint64_t step) {
  for (int lane = 0; lane < WARP_SIZE; lane++) to.lanes[lane] = first + step * lane;
  to.defined = ALL_LANES;
}

void runBlock(const Kernel &kernel, Block &block, unsigned id) {
  static std::vector<Register> file;
  const int count = (block.launch.threads + WARP_SIZE - 1) / WARP_SIZE;
  file.resize(std::max(file.size(), size_t(count) * kernel.registers));
  for (uint64_t bytes : kernel.sharedArrays) block.shared.emplace_back(bytes / 4);

  std::vector<Warp> warps;
  for (int index = 0; index < count; index++) {
    Register *registers = &file[index * kernel.registers];
    for (int each = 0; each < kernel.registers; each++) registers[each].defined = 0;
    for (const auto &[value, each] : kernel.constants) fill(registers[each], value, 0);
    fill(registers[THREAD_ID], index * WARP_SIZE, 1);
    fill(registers[BLOCK_ID], id, 0);
    warps.push_back({block, index * WARP_SIZE, registers, 0});
  }

  uint64_t steps = 0;
  for (size_t at = 0; at != RETURNED;) {
    const size_t reached = advance(kernel, warps[0], at, steps);
    for (int index = 1; index < count; index++)
      require(advance(kernel, warps[index], at, steps) == reached, ILLEGAL_INSTRUCTION,
              "the warps of a block do not reach the same barrier");
    for (auto &array : block.shared)
      for (SharedWord &word : array) word.reader = word.writer = SharedWord::NONE;
    at = reached;
  }
}

}  // namespace

void run(const Kernel &kernel, const Launch &launch) {
  static Writer lastWriter = HOST;
  const Writer first = lastWriter + 1;
  // The last block runs first and the rest are scattered, so a block can count on neither neighbour.
  uint64_t stride = launch.blocks * uint64_t{5} / 8;
  while (std::gcd(stride, uint64_t{launch.blocks}) != 1) stride++;
  for (uint64_t turn = 0; turn < launch.blocks; turn++) {
    Block block{launch, ++lastWriter, first, {}};
    runBlock(kernel, block, launch.blocks - 1 - turn * stride % launch.blocks);
  }
}

}  // namespace standin
