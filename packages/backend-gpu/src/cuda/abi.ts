// The part of the CUDA driver API that we call, as cuda.h declares it. Every function returns a CUresult.

/** A context, a stream, a module, a function, a link, or an address on the card or the host. */
export type Handle = bigint;

/** A typed array stands for a pointer to its bytes. */
export type Argument = Handle | number | ArrayBufferView | null;

export const LIBRARY = process.platform === "win32" ? "nvcuda.dll" : "libcuda.so.1";

/** By exported symbol. A name without its `_v2` is an older function, with other parameters or behaviour. */
export const PARAMETERS = {
  cuInit: "unsigned int flags",
  cuDriverGetVersion: "void *version",
  cuGetErrorName: "int status, _Out_ const char **name",
  cuGetErrorString: "int status, _Out_ const char **text",

  cuDeviceGetCount: "void *count",
  cuDeviceGet: "void *device, int ordinal",
  cuDeviceGetName: "void *name, int length, int device",
  cuDeviceGetAttribute: "void *value, int attribute, int device",
  cuDeviceTotalMem_v2: "void *bytes, int device",
  cuDevicePrimaryCtxRetain: "void *context, int device",
  cuDevicePrimaryCtxRelease_v2: "int device",
  cuCtxSetCurrent: "void *context",

  cuStreamCreate: "void *stream, unsigned int flags",
  cuStreamQuery: "void *stream",
  cuStreamSynchronize: "void *stream",
  cuStreamDestroy_v2: "void *stream",

  cuMemAlloc_v2: "void *address, size_t bytes",
  cuMemFree_v2: "uint64_t address",
  cuMemHostAlloc: "void *pointer, size_t bytes, unsigned int flags",
  cuMemFreeHost: "void *pointer",
  cuMemcpyHtoDAsync_v2: "uint64_t to, void *from, size_t bytes, void *stream",
  cuMemcpyDtoHAsync_v2: "void *to, uint64_t from, size_t bytes, void *stream",
  cuMemsetD8Async: "uint64_t address, unsigned char value, size_t bytes, void *stream",

  cuLinkCreate_v2: "unsigned int count, void *options, void *values, void *link",
  cuLinkAddData_v2:
    "void *link, int type, void *data, size_t bytes, void *name, unsigned int count, void *options, void *values",
  cuLinkComplete: "void *link, void *cubin, void *bytes",
  cuLinkDestroy: "void *link",
  cuModuleLoadData: "void *module, void *image",
  cuModuleGetFunction: "void *entry, void *module, void *name",
  cuModuleUnload: "void *module",
  cuLaunchKernel:
    "void *entry, unsigned int gridX, unsigned int gridY, unsigned int gridZ, unsigned int blockX, " +
    "unsigned int blockY, unsigned int blockZ, unsigned int sharedBytes, void *stream, void *parameters, void *extra",
} as const;

export type FunctionName = keyof typeof PARAMETERS;

export const PROTOTYPES = Object.entries(PARAMETERS).map(
  ([name, parameters]) => [name, `int ${name}(${parameters})`] as const,
);

export const CUDA_ERROR_OUT_OF_MEMORY = 2;
export const CUDA_ERROR_NOT_READY = 600;
export const CU_STREAM_NON_BLOCKING = 1;
export const CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
export const CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
export const CU_JIT_ERROR_LOG_BUFFER = 5;
export const CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
export const CU_JIT_INPUT_PTX = 1;

export const toCString = (text: string): Buffer => Buffer.from(`${text}\0`);

export const fromCString = (bytes: Buffer): string => bytes.toString().split("\0", 1)[0];
