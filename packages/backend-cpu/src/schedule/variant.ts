/** The choices that shape a kernel's code. Everything else about a launch is a parameter. */
export interface Variant {
  readonly lanes: number;
  /**
   * What the innermost loop walks, with the folds' states in registers.
   * - `width`: lanes are neighbours in one row, so a scan needs shuffles
   * - `height`: each lane is in a row of its own, and takes one step along it at a time
   */
  readonly inner: "width" | "height";
  /** The lanes belong to one reduction, and are combined at its end. */
  readonly reducesLanes: boolean;
  /** Each tile is scanned alone and corrected later, so that threads can share one long scan. */
  readonly pipelined: boolean;
  /** Some operand is contiguous across the lanes, and is transposed in registers. */
  readonly transposes: boolean;
}
