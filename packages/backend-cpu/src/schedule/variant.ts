/** The choices that shape a kernel's code. Everything else about a launch is a parameter. */
export interface Variant {
  readonly lanes: number;
  /**
   * How lanes meet the rows that are folded.
   * - `along`: they are neighbours in one row, so a scan needs shuffles. Maps alone count as this too.
   * - `across`: each is in a row of its own. The innermost loop takes one step in many rows, whose states are in scratch.
   * - `down`: each is in a row of its own. The innermost loop takes many steps, with the states in registers.
   */
  readonly walk: "along" | "across" | "down";
  /** The lanes belong to one reduction, and are combined at its end. */
  readonly reducesLanes: boolean;
  /** Each innermost loop is a whole row, so nothing but results is left between one row and the next. */
  readonly wholeRows: boolean;
  /** A tile's steps follow one another in the lanes, with no padding. */
  readonly flat: boolean;
  /** Its last stage is a map that writes in place by vectors that overlap, wherever its rows start and end. */
  readonly overlapped: boolean;
  /** Each tile is scanned alone and corrected later, so that threads can share one long scan. */
  readonly pipelined: boolean;
  /** The lanes are consecutive segments of one pipelined scan, so that a costly combiner needs no log steps. */
  readonly chained: boolean;
  /** It has windows or delays, and enough elements to be worth a second loop for their steady state. */
  readonly steadies: boolean;
  /** Its innermost loops are long enough to run the legs of a long chain on different vectors. */
  readonly skewed: boolean;
  /** A reduction that is slow to pick a side is so long that its states are seldom replaced, and are best left alone. */
  readonly seldomPicks: boolean;
  /** Some operand is contiguous across the lanes, and is transposed in registers. */
  readonly transposes: boolean;
  /** It transposes long scans, a strip of steps at a time. */
  readonly inStrips: boolean;
  /** The steps of a walk down, if each has code of its own. Otherwise it is 0. */
  readonly unrolledSteps: number;
  /** It meets the short rows of some operand from the last to the first. */
  readonly backward: boolean;
  /** The accesses that run backwards through memory, as in a reverse scan or a flip. Their vectors are turned round in registers. */
  readonly mirrored: readonly number[];
  /** How many elements apart the lanes of some inputs lie, where shuffles drop the gaps. */
  readonly spacings: readonly number[];
  /** The outputs that are streamed from their staging areas while those fill. */
  readonly drained: readonly number[];
}
