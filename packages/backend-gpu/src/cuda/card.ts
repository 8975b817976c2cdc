import { OpfuseError } from "@opfuse/core";
import {
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
  type FunctionName,
  fromCString,
} from "./abi.js";
import { type ArgumentsAround, call, query } from "./driver.js";

/** The target of the PTX that we print. */
const MIN_CAPABILITY = 7;

export interface Card {
  /** Its CUdevice. */
  readonly device: number;
  readonly memoryBytes: number;
  /** What a compiled kernel depends on: the card's architecture, and the driver's version. */
  readonly target: string;
  readonly description: string;
}

/** The driver must have been initialised. */
export function findCard(ordinal: number): Card {
  const numberFrom = (name: FunctionName, args: ArgumentsAround): number => Number(query(name, args));
  const count = numberFrom("cuDeviceGetCount", (out) => [out]);
  if (ordinal >= count) {
    throw new OpfuseError(
      "BACKEND_UNAVAILABLE",
      `Card ${ordinal} was asked for, and the driver sees ${count}, numbered from 0. Check gpu.ordinal and CUDA_VISIBLE_DEVICES.`,
    );
  }
  const device = numberFrom("cuDeviceGet", (out) => [out, ordinal]);
  const nameBytes = Buffer.alloc(256);
  call("cuDeviceGetName", nameBytes, nameBytes.length, device);
  const name = fromCString(nameBytes);
  const [major, minor] = [
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
  ].map((attribute) => numberFrom("cuDeviceGetAttribute", (out) => [out, attribute, device]));
  if (major < MIN_CAPABILITY) {
    throw new OpfuseError(
      "BACKEND_UNAVAILABLE",
      `${name} has compute capability ${major}.${minor}, and ${MIN_CAPABILITY}.0 is needed. Use gpu:webgpu.`,
    );
  }
  const version = numberFrom("cuDriverGetVersion", (out) => [out]);
  const target = `sm_${major}${minor}, CUDA ${Math.floor(version / 1000)}.${(version % 1000) / 10}`;
  return {
    device,
    memoryBytes: numberFrom("cuDeviceTotalMem_v2", (out) => [out, device]),
    target,
    description: `PTX on ${name} (card ${ordinal}, ${target})`,
  };
}
