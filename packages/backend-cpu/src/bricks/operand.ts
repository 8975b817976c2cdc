// Where one brick's elements are in memory.
import type { Access } from "@opfuse/codegen/internal";
import type { Word } from "../schedule/code.js";
import { perRegister } from "../schedule/mover.js";
import type { Vectors } from "../schedule/vectors.js";
import type { Footprint, Location } from "./brick.js";

/** One access in one brick. Its strides are in bytes. */
export interface Site {
  readonly access: Access;
  readonly footprint: Footprint;
  readonly unit: number;
  readonly address: Word;
  readonly strides: readonly Word[];
}

export const keyOf = ({ origin, offset }: Location): string => `${origin} ${offset}`;

export class Operand {
  protected readonly perRegister: number;

  constructor(
    protected readonly vectors: Vectors,
    protected readonly site: Site,
  ) {
    this.perRegister = perRegister(vectors.machine, site.unit);
  }

  protected addressOf(origin: number): Word {
    const { footprint, strides } = this.site;
    let [address, rest] = [this.site.address, origin];
    for (const [at, extent] of footprint.extents.entries()) {
      if (rest % extent > 0) address = this.vectors.code.at(address, rest % extent, strides[at]);
      rest = Math.floor(rest / extent);
    }
    return address;
  }
}
