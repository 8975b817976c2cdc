// CANN's C interface, as far as this backend uses it. Handles are `void *`, and enums are `int`.
import type { DType } from "@opfuse/core";

/** An opaque handle, or an address on the card. */
export type Handle = bigint;

export type Component = "runtime" | "descriptors" | "operators" | "compiler";

export interface Prototype {
  readonly component: Component;
  readonly result: string;
  readonly parameters: string;
}

const within =
  (component: Component) =>
  (parameters: string, result = "int"): Prototype => ({ component, result, parameters });
const [runtime, descriptors, compiler] = [within("runtime"), within("descriptors"), within("compiler")];

const FUNCTIONS = {
  aclInit: runtime("const char *configPath"),
  aclFinalize: runtime(""),
  aclGetRecentErrMsg: runtime("", "const char *"),
  aclrtGetSocName: runtime("", "const char *"),
  aclrtGetDeviceCount: runtime("uint32_t *count"),
  aclrtSetDevice: runtime("int32_t device"),
  aclrtResetDevice: runtime("int32_t device"),
  aclrtGetDeviceInfo: runtime("uint32_t device, int attribute, int64_t *value"),
  aclrtGetDeviceSatMode: runtime("int *mode"),
  aclrtCreateContext: runtime("void **context, int32_t device"),
  aclrtDestroyContext: runtime("void *context"),
  aclrtSetCurrentContext: runtime("void *context"),
  aclrtCreateStream: runtime("void **stream"),
  aclrtDestroyStream: runtime("void *stream"),
  aclrtStreamQuery: runtime("void *stream, int *status"),
  aclrtSynchronizeStream: runtime("void *stream"),
  aclrtMalloc: runtime("void **address, size_t bytes, int policy"),
  aclrtFree: runtime("void *address"),
  aclrtMemcpy: runtime("void *target, size_t room, const void *source, size_t bytes, int kind"),
  aclrtBinaryLoadFromData: runtime("const void *data, size_t bytes, const void *options, void **binary"),
  aclrtBinaryGetFunction: runtime("void *binary, const char *name, void **entry"),
  aclrtBinaryUnLoad: runtime("void *binary"),
  aclrtLaunchKernelWithHostArgs: runtime(
    "void *entry, uint32_t blocks, void *stream, void *config, void *args, size_t bytes, void *placeHolders, size_t count",
  ),

  aclCreateTensor: descriptors(
    "const int64_t *dims, uint64_t rank, int dtype, const int64_t *strides, int64_t offset, int format, " +
      "const int64_t *storageDims, uint64_t storageRank, void *data",
    "void *",
  ),
  aclCreateScalar: descriptors("void *value, int dtype", "void *"),
  aclCreateIntArray: descriptors("const int64_t *values, uint64_t count", "void *"),
  aclDestroyTensor: descriptors("const void *tensor"),
  aclDestroyScalar: descriptors("const void *scalar"),
  aclDestroyIntArray: descriptors("const void *array"),
  aclDestroyAclOpExecutor: descriptors("void *executor"),

  aclrtcCreateProg: compiler(
    "void **program, const char *source, const char *name, int headerCount, const char **headers, const char **names",
  ),
  aclrtcCompileProg: compiler("void *program, int count, const char **options"),
  aclrtcGetBinDataSize: compiler("void *program, size_t *bytes"),
  aclrtcGetBinData: compiler("void *program, void *data"),
  aclrtcGetCompileLogSize: compiler("void *program, size_t *bytes"),
  aclrtcGetCompileLog: compiler("void *program, void *log"),
  aclrtcDestroyProg: compiler("void **program"),
} as const;

const TENSOR = "void *";
const SCALAR = "void *";
const INTEGERS = "void *";
const DIM = "int64_t";
const DTYPE = "int";
const UNARY = [TENSOR, TENSOR];
const BINARY = [TENSOR, TENSOR, TENSOR];

/** Each operator's own parameters, which its first phase takes. */
const OPERATORS = {
  Abs: UNARY,
  Add: [TENSOR, TENSOR, SCALAR, TENSOR],
  Amax: [TENSOR, INTEGERS, "bool", TENSOR],
  Amin: [TENSOR, INTEGERS, "bool", TENSOR],
  Cast: [TENSOR, DTYPE, TENSOR],
  Cummax: [TENSOR, DIM, TENSOR, TENSOR],
  Cummin: [TENSOR, DIM, TENSOR, TENSOR],
  Cumprod: [TENSOR, SCALAR, DTYPE, TENSOR],
  Cumsum: [TENSOR, DIM, DTYPE, TENSOR],
  CumsumV2: [TENSOR, DIM, "bool", "bool", TENSOR],
  Div: BINARY,
  EqTensor: BINARY,
  Equal: BINARY,
  Exp: UNARY,
  Flip: [TENSOR, INTEGERS, TENSOR],
  Gather: [TENSOR, DIM, TENSOR, TENSOR],
  LeTensor: BINARY,
  Log: UNARY,
  LogSumExp: [TENSOR, INTEGERS, "bool", TENSOR],
  LtTensor: BINARY,
  Maximum: BINARY,
  Minimum: BINARY,
  Mul: BINARY,
  Muls: [TENSOR, SCALAR, TENSOR],
  Neg: UNARY,
  ReduceSum: [TENSOR, INTEGERS, "bool", DTYPE, TENSOR],
  Sqrt: UNARY,
  Sub: [TENSOR, TENSOR, SCALAR, TENSOR],
  SWhere: [TENSOR, TENSOR, TENSOR, TENSOR],
  XLogYScalarOther: [TENSOR, SCALAR, TENSOR],
  XLogYScalarSelf: [SCALAR, TENSOR, TENSOR],
  XLogYTensor: BINARY,
};

export type Operator = keyof typeof OPERATORS;
export type FunctionName = keyof typeof FUNCTIONS | `aclnn${Operator}${"GetWorkspaceSize" | ""}`;

export const phasesOf = (operator: Operator) =>
  [`aclnn${operator}GetWorkspaceSize`, `aclnn${operator}`] as const;

export const PROTOTYPES = Object.fromEntries([
  ...Object.entries(FUNCTIONS),
  ...Object.entries(OPERATORS).flatMap(([operator, parameters]) => {
    const [prepare, enqueue] = phasesOf(operator as Operator);
    return [
      [prepare, within("operators")(`${parameters.join(", ")}, uint64_t *workspaceBytes, void **executor`)],
      [
        enqueue,
        within("operators")("void *workspace, uint64_t workspaceBytes, void *executor, void *stream"),
      ],
    ];
  }),
]) as Readonly<Record<FunctionName, Prototype>>;

export const ACL_DTYPES: Readonly<Record<DType, number>> = {
  float32: 0,
  float16: 1,
  int8: 2,
  int32: 3,
  uint8: 4,
  int16: 6,
  uint16: 7,
  uint32: 8,
  int64: 9,
  uint64: 10,
  float64: 11,
  bool: 12,
  bfloat16: 27,
};

export const FORMAT_ND = 2;
export const HOST_TO_DEVICE = 1;
export const DEVICE_TO_HOST = 2;
export const MALLOC_HUGE_FIRST = 0;
export const STREAM_COMPLETE = 0;
export const MODE_SATURATE = 0;
export const ATTRIBUTE_VECTOR_CORES = 201;
export const ATTRIBUTE_MEMORY_BYTES = 301;
export const LOAD_OPTION_MAGIC = 2;
export const MAGIC_AICORE = 0x43554245;
export const REPEATED_INIT = 100002;
