// GPUBufferUsage's flags, which Node does not have as globals.
export const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [0x1, 0x4, 0x8, 0x40, 0x80];

/** Its memory is claimed at its first use, where a failure can be waited for, and again after one. */
export class DeviceBuffer {
  claimed: GPUBuffer | undefined;

  constructor(
    readonly bytes: number,
    readonly usage = STORAGE | COPY_SRC | COPY_DST,
  ) {}

  release(): void {
    this.claimed?.destroy();
    this.claimed = undefined;
  }
}
