// Builds the stand-in for CANN, once for each state of its sources. Run as a script, it prints ASCEND_HOME_PATH.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildOnce, COMPILER } from "../../../test/support/build-once.mjs";

const SELF = fileURLToPath(import.meta.url);
const SOURCES = dirname(SELF);

/** Split as CANN's are, each after the libraries that it links with. */
const LIBRARIES = {
  acl_rt: { sources: ["card", "runtime", "element", "kernels", "vector_core"], links: [] },
  nnopbase: { sources: ["descriptors"], links: ["acl_rt"] },
  opapi_math: { sources: ["elementwise", "folds"], links: ["nnopbase", "acl_rt"] },
  opapi_nn: { sources: ["indexing"], links: ["nnopbase", "acl_rt"] },
  acl_rtc: { sources: ["compiler"], links: ["acl_rt"] },
};
const KERNEL_HEADERS = ["kernel_operator.h", "vector_core.h", "element.h"];
const FLAGS = [
  "-std=c++17",
  "-Og",
  "-Wall",
  "-shared",
  "-fPIC",
  "-fno-semantic-interposition",
  "-ffp-contract=off",
];

function buildInto(home) {
  const [lib64, include] = [join(home, "lib64"), join(home, "include")];
  mkdirSync(lib64);
  mkdirSync(include);
  for (const header of KERNEL_HEADERS) copyFileSync(join(SOURCES, header), join(include, header));
  for (const [name, { sources, links }] of Object.entries(LIBRARIES)) {
    const file = `lib${name}.so`;
    const compiling = [
      `-DHOST_COMPILER=${JSON.stringify(COMPILER)}`,
      ...sources.map((source) => `${source}.cpp`),
    ];
    // Without nodelete, closing the last loaded kernel at exit would unmap the library that is closing it.
    const linking = [
      `-Wl,-soname,${file},-rpath,$ORIGIN,-z,nodelete`,
      `-L${lib64}`,
      ...[...links, "dl"].map((link) => `-l${link}`),
    ];
    execFileSync(COMPILER, [...FLAGS, ...compiling, ...linking, "-o", join(lib64, file)], { cwd: SOURCES });
  }
}

export const buildStandin = () => buildOnce(SOURCES, buildInto);

if (process.argv[1] === SELF) console.log(buildStandin());
