// A C++ compiler compares the binding, and the stand-in's statuses, with NVIDIA's cuda.h.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { COMPILER } from "../../../test/support/build-once.mjs";
import { tool } from "../../../test/support/programs.js";
import * as abi from "../src/cuda/abi.js";

const PRELUDE = `
#include <cuda.h>
#include <string_view>
#include <type_traits>
#include "failure.h"
#define _Out_
#define QUOTE(name) #name
#define EXPANDED(name) std::string_view(QUOTE(name))
template <class A, class B> constexpr bool alike = sizeof(A) == sizeof(B) && std::is_pointer_v<A> == std::is_pointer_v<B>;
template <class... A, class... B> constexpr bool agree(CUresult (*)(A...), int (*)(B...)) { return (alike<A, B> && ...); }
`;

function errorsOf(lines: string[]) {
  const folders = [
    join(tool("ptxas"), "../../targets/x86_64-linux/include"),
    fileURLToPath(new URL("../standin", import.meta.url)),
  ];
  const flags = ["-std=c++17", "-fsyntax-only", ...folders.map((folder) => `-I${folder}`), "-x", "c++", "-"];
  return spawnSync(COMPILER, flags, { input: PRELUDE + lines.join("\n"), encoding: "utf8" }).stderr;
}

/** The header renames a function that has a newer version. */
const checksOf = ([name, prototype]) => [
  `static_assert(EXPANDED(${name}) == "${name}");`,
  `static_assert(agree(${name}, static_cast<${prototype.replace(name, "(*)")}>(nullptr)));`,
];

test("every function is bound by its newest name, with the header's parameters", () => {
  expect(errorsOf(abi.PROTOTYPES.flatMap(checksOf))).toBe("");
});

test.each([
  ["cuMemFree", "uint64_t"],
  ["cuMemFree_v2", "unsigned int"],
  ["cuMemFree_v2", "uint64_t, int"],
])("the check refuses %s(%s)", (name, parameters) => {
  expect(errorsOf(checksOf([name, `int ${name}(${parameters})`]))).toMatch("error");
});

test("constants and statuses have the header's values", () => {
  const constants = Object.entries(abi).filter(([name]) => name.startsWith("CU"));
  expect(constants.length).toBeGreaterThan(0);
  const checks = [
    ...constants.map(([name, value]) => `static_assert(${name} == ${value});`),
    "#define CHECK(name, value) static_assert(CUDA_ERROR_##name == value);",
    "STANDIN_STATUSES(CHECK)",
  ];
  expect(errorsOf(checks)).toBe("");
});
