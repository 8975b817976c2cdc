import { OpfuseError } from "@opfuse/core";
import { CUDA_ERROR_OUT_OF_MEMORY } from "./abi.js";

/** Each with its statuses, from cuda.h. */
const REMEDIES: readonly (readonly [string, readonly number[]])[] = [
  ["Dispose of resident tensors, or split the work into smaller parts", [CUDA_ERROR_OUT_OF_MEMORY]],
  ["That is the toolkit's stub of the driver. Take its stubs folder out of LD_LIBRARY_PATH", [34]],
  ["Another process may have the card to itself. Check its compute mode with nvidia-smi", [46]],
  ["Check nvidia-smi and CUDA_VISIBLE_DEVICES, and start a container with --gpus", [100]],
  ["Install the driver's libnvidia-ptxjitcompiler, and unset CUDA_DISABLE_PTX_JIT", [221, 223]],
  ["Update the NVIDIA driver", [36, 222]],
  [
    "The driver's library and its kernel module differ. Restart the computer, or reinstall the driver",
    [803, 804],
  ],
  ["This is a fault in opfuse. Please report it; fuse: false may avoid it", [218, 701]],
  [
    // After any of these, all further work in the process gives the same status.
    "The context is lost, with its resident tensors. Restart the process to use the card again",
    [226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911],
  ],
];

/** `meaning` is the driver's own name and words for the status. */
export function failure(call: string, status: number, meaning: string): OpfuseError {
  const [remedy] = REMEDIES.find(([, statuses]) => statuses.includes(status)) ?? [
    "Check the card with nvidia-smi",
  ];
  return new OpfuseError(
    status === CUDA_ERROR_OUT_OF_MEMORY ? "OUT_OF_MEMORY" : "DEVICE",
    `gpu:cuda: ${call} failed with status ${status} (${meaning}). ${remedy}.`,
  );
}

export const isOutOfMemory = (error: unknown): boolean =>
  error instanceof OpfuseError && error.code === "OUT_OF_MEMORY";
