// A bare binding that shares nothing with the backend's, for tests that misuse CANN on purpose.
import { libraries } from "./standin.js";

const operators = (parametersOf: Record<string, string>) =>
  Object.entries(parametersOf).flatMap(([name, parameters]) => [
    `int aclnn${name}GetWorkspaceSize(${parameters}, void *, void *)`,
    `int aclnn${name}(void *, uint64_t, void *, void *)`,
  ]);

const PROTOTYPES = {
  "libacl_rt.so": [
    "int aclInit(const char *)",
    "int aclFinalize()",
    "const char *aclGetRecentErrMsg()",
    "int aclrtSetDevice(int)",
    "int aclrtResetDevice(int)",
    "int aclrtGetDeviceInfo(uint32_t, int, void *)",
    "int aclrtCreateContext(void *, int)",
    "int aclrtSetCurrentContext(void *)",
    "int aclrtDestroyContext(void *)",
    "int aclrtCreateStream(void *)",
    "int aclrtDestroyStream(void *)",
    "int aclrtSynchronizeStream(void *)",
    "int aclrtMalloc(void *, size_t, int)",
    "int aclrtFree(void *)",
    "int aclrtMemcpy(void *, size_t, void *, size_t, int)",
    "int aclrtBinaryLoadFromData(void *, size_t, void *, void *)",
    "int aclrtBinaryGetFunction(void *, const char *, void *)",
    "int aclrtBinaryUnLoad(void *)",
    "int aclrtLaunchKernelWithHostArgs(void *, uint32_t, void *, void *, void *, size_t, void *, size_t)",
  ],
  "libnnopbase.so": [
    "void *aclCreateTensor(int64_t *, uint64_t, int, int64_t *, int64_t, int, int64_t *, uint64_t, void *)",
    "void *aclCreateScalar(void *, int)",
    "void *aclCreateIntArray(int64_t *, uint64_t)",
    "int aclDestroyIntArray(void *)",
    "int aclDestroyTensor(void *)",
    "int aclDestroyScalar(void *)",
  ],
  "libopapi_nn.so": operators({ Flip: "void *, void *, void *", Gather: "void *, int64_t, void *, void *" }),
  "libopapi_math.so": operators({
    Neg: "void *, void *",
    Exp: "void *, void *",
    Mul: "void *, void *, void *",
    Add: "void *, void *, void *, void *",
    Muls: "void *, void *, void *",
    XLogYTensor: "void *, void *, void *",
    Equal: "void *, void *, void *",
    Amax: "void *, void *, bool, void *",
    Cast: "void *, int, void *",
    Cumprod: "void *, void *, int, void *",
    Cumsum: "void *, int64_t, int, void *",
    Cummax: "void *, int64_t, void *, void *",
  }),
  "libacl_rtc.so": [
    "int aclrtcCreateProg(void *, const char *, const char *, int, void *, void *)",
    "int aclrtcCompileProg(void *, int, const char **)",
    "int aclrtcGetBinDataSize(void *, void *)",
    "int aclrtcGetBinData(void *, void *)",
    "int aclrtcDestroyProg(void *)",
  ],
};

export const api = Object.fromEntries(
  Object.entries(PROTOTYPES)
    .flatMap(([file, prototypes]) => prototypes.map((prototype) => libraries[file].func(prototype)))
    .map((foreign) => [foreign.info.name, foreign]),
);

export function handleFrom(call: (cell: BigUint64Array) => unknown): bigint {
  const cell = new BigUint64Array(1);
  call(cell);
  return cell[0];
}

/** The bytes of each aclDataType that the tests use. */
const SIZES = { 0: 4, 1: 2, 2: 1, 3: 4, 7: 2, 11: 8, 12: 1, 27: 2 };

export type Card = ReturnType<typeof openCard>;

/** `close` frees whatever was made through it, and not disowned. */
export function openCard() {
  const owned = new Map<unknown, string>();
  function own<T>(destroy: string, handle: T): T {
    if (handle !== null) owned.set(handle, destroy);
    return handle;
  }
  const malloc = (bytes: number | bigint) =>
    own(
      "aclrtFree",
      handleFrom((cell) => api.aclrtMalloc(cell, bytes, 0)),
    );

  api.aclInit(null);
  api.aclGetRecentErrMsg();
  api.aclrtSetDevice(own("aclrtResetDevice", 0));
  const context = own(
    "aclrtDestroyContext",
    handleFrom((cell) => api.aclrtCreateContext(cell, 0)),
  );
  const stream = own("aclrtDestroyStream", handleFrom(api.aclrtCreateStream));

  function prepare(operator: string, ...args: unknown[]) {
    const [bytes, executor] = [new BigUint64Array(1), new BigUint64Array(1)];
    const status = api[`aclnn${operator}GetWorkspaceSize`](...args, bytes, executor);
    return { status, bytes: bytes[0], executor: executor[0] };
  }

  return {
    stream,
    own,
    prepare,
    disown: (handle: unknown) => owned.delete(handle),
    sync: () => api.aclrtSynchronizeStream(stream),
    integers: (...values: number[]) =>
      own("aclDestroyIntArray", api.aclCreateIntArray(values, values.length)),
    scalar: (value: number) => own("aclDestroyScalar", api.aclCreateScalar(Float32Array.of(value), 0)),

    tensor(data, dtype: number, { shape = [data.length], strides = null, written = true } = {}) {
      const { byteLength } = data;
      const address = malloc(byteLength);
      if (written) api.aclrtMemcpy(address, byteLength, data, byteLength, 1);
      const handle = api.aclCreateTensor(
        shape,
        shape.length,
        dtype,
        strides,
        0,
        2,
        [byteLength / SIZES[dtype]],
        1,
        address,
      );
      function read() {
        api.aclrtMemcpy(data, byteLength, address, byteLength, 2);
        return [...data];
      }
      return { address, handle: own("aclDestroyTensor", handle), read };
    },

    enqueue(operator: string, ...args: unknown[]) {
      const { bytes, executor } = prepare(operator, ...args);
      api[`aclnn${operator}`](bytes > 0n ? malloc(bytes) : null, bytes, executor, stream);
    },

    compile(source: string, arch = "dav-2201") {
      const program = handleFrom((cell) => api.aclrtcCreateProg(cell, source, "k", 0, null, null));
      const status = api.aclrtcCompileProg(program, 1, [`--npu-arch=${arch}`]);
      const image = new Uint8Array(Number(handleFrom((cell) => api.aclrtcGetBinDataSize(program, cell))));
      api.aclrtcGetBinData(program, image);
      api.aclrtcDestroyProg(BigUint64Array.of(program));
      return { status, image };
    },

    close() {
      if (owned.has(context)) api.aclrtSetCurrentContext(context);
      if (owned.has(stream)) api.aclrtSynchronizeStream(stream);
      for (const [handle, destroy] of [...owned].reverse()) api[destroy](handle);
      owned.clear();
    },
  };
}
