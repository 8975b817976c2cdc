import { type Koffi, Library, STACK_BYTES, type System } from "./system.js";

const [MEM_COMMIT, MEM_RESERVE, MEM_RELEASE] = [0x1000, 0x2000, 0x8000];
const [PAGE_READWRITE, PAGE_EXECUTE_READ] = [0x04, 0x20];
const STACK_SIZE_PARAM_IS_A_RESERVATION = 0x10000;
const [INFINITE, CURRENT_PROCESS] = [-1, -1];

export function windows(koffi: Koffi): System {
  const kernel = new Library(koffi, "kernel32.dll");
  const [allocate, protect] = [kernel.func("VirtualAlloc", 4), kernel.func("VirtualProtect", 4, "int")];
  const [flush, lastError] = [
    kernel.func("FlushInstructionCache", 3, "int"),
    kernel.func("GetLastError", 0, "int"),
  ];
  const [wait, close] = [kernel.address("WaitForSingleObject"), kernel.address("CloseHandle")];
  const refusal = (call: string): Error => new Error(`${call} failed with error ${lastError()}`);
  const oldProtection = new Uint32Array(32);
  return {
    c: new Library(koffi, "ucrtbase.dll"),
    threads: {
      yieldAddress: kernel.address("SwitchToThread"),
      semaphore: () => kernel.func("CreateSemaphoreW", 4)(0, 0, 2 ** 31 - 1, 0),
      start: (entry, argument) =>
        kernel.func("CreateThread", 6)(0, STACK_BYTES, entry, argument, STACK_SIZE_PARAM_IS_A_RESERVATION, 0),
      wait: (semaphore) => [wait, semaphore, INFINITE],
      post: (semaphore) => [kernel.address("ReleaseSemaphore"), semaphore, 1, 0],
      retire: (thread, semaphore) => [
        [wait, thread, INFINITE],
        [close, thread],
        [close, semaphore],
      ],
    },
    map(bytes) {
      const address = allocate(0, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
      if (!address) throw refusal("VirtualAlloc");
      return address;
    },
    seal(address, bytes) {
      if (!protect(address, bytes, PAGE_EXECUTE_READ, Number(koffi.address(oldProtection))))
        throw refusal("VirtualProtect");
      flush(CURRENT_PROCESS, address, bytes);
    },
    unmap: (address) => [kernel.address("VirtualFree"), address, 0, MEM_RELEASE],
    advise() {},
  };
}
