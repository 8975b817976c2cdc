// Breaks each rule that the stand-in holds compiled kernels to.
import koffi from "koffi";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { api, type Card, handleFrom, openCard } from "./raw-cann.js";
import { expectBroken, takeViolations, useStandin } from "./standin.js";

useStandin();

let card: Card;
beforeEach(() => {
  card = openCard();
  onTestFinished(card.close);
});

const BARRIER = "PipeBarrier<PIPE_V>();";
const FILL = "auto t = in.AllocTensor<float>();";
const COPY_IN = (bytes: number) => `${FILL} DataCopyPad(t, g, {1, ${bytes}, 0, 0, 0}, {});`;
const CASES: [string, RegExp | undefined][] = [
  [`Exp(b, a, 64); ${BARRIER} Compare(m, a, b, CMPMODE::EQ, 64);`, undefined],
  ["Exp(b[1], a, 8);", /32-byte aligned/],
  ["Exp(b, a, 65);", /past its buffer/],
  ["pipe.InitBuffer(spare, 184 * 1024);", /buffer is full/],
  ["for (int i = 0; i < 64; i++) pipe.InitBuffer(spare, 32);", /more than 64 buffers/],
  ["pipe.InitBuffer(in, 8, 32);", /more than 8 buffers/],
  ["Compare(m, a, b, CMPMODE::EQ, 63);", /multiple of 256 bytes/],
  ["Exp(b, a, 64); Ln(b, b, 64);", /no barrier/],
  ["Exp(b, a, 64); Duplicate(a, 0.0f, 64);", /no barrier/],
  ["pipe.InitBuffer(spare, 180 * 1024); Select(b, m, a, a, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);", /8 KiB/],
  ["Select(b, m, a, 0.0f, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);", /mode does not match/],
  ["Exp(second.Get<bfloat16_t>(), first.Get<bfloat16_t>(), 64);", /only half and float/],
  ["Cast(b, m, RoundMode::CAST_NONE, 8);", /does not convert/],
  ["Cast(second.Get<half>(), a, RoundMode::CAST_ROUND, 8);", /rounding mode/],
  [`${FILL} DataCopyPad(t, g, {2, 4, 0, 0, 0}, {});`, /several blocks/],
  [`${COPY_IN(4)} Exp(b, t, 1);`, /not ordered against a copy/],
  ["DataCopyPad(g, a, {1, 4, 0, 0, 0});", /not ordered against the vector/],
  [COPY_IN(8), /past its global tensor/],
  [COPY_IN(3), /bad length/],
  [`${FILL} in.AllocTensor<float>();`, /no free buffer/],
  ["in.DeQue<float>();", /queue empty/],
  [FILL, /not freed/],
  ["in.EnQue(a);", /without AllocTensor/],
  [`${FILL} in.FreeTensor(t);`, /without DeQue/],
  ["Duplicate(m, (uint8_t)0, 8);", /no 8-bit type/],
  ["Exp(LocalTensor<float>(), a, 8);", /no buffer/],
];
const SOURCE = `#include "kernel_operator.h"
  using namespace AscendC;
  extern "C" __global__ __vector__ void k(GM_ADDR x, uint64_t which) {
    GlobalTensor<float> g; g.SetGlobalBuffer((__gm__ float *)x, 1);
    TPipe pipe; TQue<TPosition::VECIN, 1> in; TBuf<TPosition::VECCALC> first, second, mask, spare;
    pipe.InitBuffer(in, 1, 256); pipe.InitBuffer(first, 256); pipe.InitBuffer(second, 256); pipe.InitBuffer(mask, 8);
    auto a = first.Get<float>(), b = second.Get<float>(); auto m = mask.Get<uint8_t>();
    ${CASES.map(([body], index) => `if (which == ${index}) { ${body} }`).join("\n")}
  }`;

test("faults on each broken rule", () => {
  const { image } = card.compile(SOURCE);
  const magic = Uint32Array.of(2, 0x43554245, 0, 0, 0);
  expect(api.aclrtBinaryLoadFromData(image, image.length, null, new BigUint64Array(1))).not.toBe(0);
  expectBroken(/without its magic/);
  const options = BigUint64Array.of(koffi.address(magic), 1n);
  expect(api.aclrtBinaryLoadFromData(image, 8, options, new BigUint64Array(1))).not.toBe(0);
  expectBroken(/not a binary/);
  const binary = card.own(
    "aclrtBinaryUnLoad",
    handleFrom((cell) => api.aclrtBinaryLoadFromData(image, image.length, options, cell)),
  );
  expect(api.aclrtBinaryGetFunction(binary, "other", new BigUint64Array(1))).not.toBe(0);
  expectBroken(/no kernel of that C name/);
  const entry = handleFrom((cell) => api.aclrtBinaryGetFunction(binary, "k", cell));
  const launch = (which: number, blocks = 1, bytes = 16, placeHolders = 0) =>
    api.aclrtLaunchKernelWithHostArgs(
      entry,
      blocks,
      card.stream,
      null,
      BigUint64Array.of(card.tensor(Float32Array.of(1), 0).address, BigInt(which)),
      bytes,
      null,
      placeHolders,
    );

  for (const [index, [body, rule]] of CASES.entries()) {
    expect([launch(index), card.sync()], body).toEqual([0, rule ? 507035 : 0]);
    expect(takeViolations(), body).toEqual(rule ? [expect.stringMatching(rule)] : []);
  }
  expect(launch(0, 41)).not.toBe(0);
  expectBroken(/more than there are cores/);
  expect(launch(0, 1, 8)).not.toBe(0);
  expectBroken(/do not match/);
  expect(launch(0, 1, 16, 1)).not.toBe(0);
  expectBroken(/placeholders/);
  launch(0);
  card.disown(binary);
  api.aclrtBinaryUnLoad(binary);
  expectBroken(/freed before the stream had passed/);
});

test("compiles only for its own architecture, and only 8-byte parameters", () => {
  expect(card.compile(SOURCE, "dav-3510").status).toBe(176002);
  expectBroken(/architecture/);
  const narrow = '#include "kernel_operator.h"\nextern "C" __global__ __vector__ void k(uint32_t n) {}';
  expect(card.compile(narrow).status).toBe(176003);
});
