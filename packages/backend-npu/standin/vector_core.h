// What a compiled kernel calls. Every kernel includes it, so it includes next to nothing.
#pragma once
#include <stdint.h>

#include "element.h"

namespace standin::core {

enum Position { INPUT, OUTPUT, WORK };
enum Instruction { EXP, LN, SQRT, ADD, SUB, MUL, DIV, DUPLICATE, COMPARE, SELECT, CAST, CONFIGURED_EXP };

/** A part of an on-chip buffer, or a scalar if `scalar` is set. */
struct Operand {
  int buffer = -1;
  uint32_t byteOffset = 0;
  DType dtype = F32;
  const void *scalar = nullptr;
};

struct Global {
  const uint8_t *address;
  const uint8_t *end;
};

/** Runs `kernel` once for each block, on a fresh core. */
void run(void (*kernel)(const uint64_t *), const uint64_t *args, uint32_t blocks);
int64_t blockIndex();
int64_t blockCount();

/** Returns the queue, by which the next four know it. */
int reserve(Position position, int buffers, uint32_t bytes);
int allocate(int queue);
void enqueue(int queue, int buffer);
int dequeue(int queue);
void release(int queue, int buffer);

void copy(Operand local, Global global, bool inward, uint32_t blocks, uint32_t bytes);
void compute(Instruction instruction, Operand result, Operand a, Operand b, Operand mask, int mode,
             uint32_t count);
void barrier();

}  // namespace standin::core
