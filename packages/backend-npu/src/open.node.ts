import { type Backend, OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { openBackend } from "./backend.js";
import { Device } from "./cann/device.js";
import { findCann } from "./cann/libraries.js";
import type { NpuOptions } from "./options.js";

export async function open({ device: id = 0, tile }: NpuOptions): Promise<Backend> {
  let device: Device | undefined;
  try {
    device = new Device(findCann(), id);
    return await openBackend(device, tile);
  } catch (cause) {
    device?.close();
    throw new OpfuseError("BACKEND_UNAVAILABLE", messageOf(cause), { cause });
  }
}
