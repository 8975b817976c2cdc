import { brief, elementReader } from "@opfuse/core/internal";
import type { HostTensor } from "opfuse";
import uPlot from "uplot";

const COLORS = ["#1f66c9", "#d9730d", "#c22f4b", "#1c8a5a", "#7a4fc4", "#0e8a9c", "#8a6d1c", "#5b6675"];
const MAX_POINTS = 200_000;
const HEIGHT = 220;

interface Line {
  readonly label: string;
  readonly length: number;
  at(position: number): number;
}

/** A tensor is seen as a table whose last axis is the columns, and its lines run along the longer side. */
function linesOf(name: string, { data, dtype, shape }: HostTensor): Line[] {
  if (data.length <= 1) return [];
  const read = elementReader(data, dtype);
  const columns = shape[shape.length - 1];
  const rows = data.length / columns;
  const across = columns > rows;
  const [count, length] = across ? [rows, columns] : [columns, rows];
  return Array.from({ length: Math.min(count, COLORS.length) }, (_, line) => ({
    label: count === 1 ? name : `${name}, ${across ? "row" : "column"} ${line}`,
    length,
    at: (position) => Number(read(across ? line * columns + position : position * columns + line)),
  }));
}

export class Plot {
  #chart: uPlot | undefined;

  constructor(private readonly container: HTMLElement) {
    new ResizeObserver(() => this.#chart?.setSize(this.#size())).observe(container);
  }

  show(results: Readonly<Record<string, HostTensor>>): void {
    this.#chart?.destroy();
    this.#chart = undefined;
    const lines = Object.entries(results)
      .flatMap(([name, tensor]) => linesOf(name, tensor))
      .slice(0, COLORS.length);
    if (lines.length === 0) return;

    const longest = Math.max(...lines.map(({ length }) => length));
    const step = Math.ceil(longest / MAX_POINTS);
    const positions = Array.from({ length: Math.ceil(longest / step) }, (_, index) => index * step);
    const heights = lines.map(({ length, at }) =>
      positions.map((position) => (position < length && Number.isFinite(at(position)) ? at(position) : null)),
    );
    const spell = (value: number | null): string => (value === null ? "" : brief(value));
    const series = lines.map(({ label }, index) => ({
      label,
      stroke: COLORS[index],
      value: (_: uPlot, value: number | null) => spell(value),
    }));
    const options: uPlot.Options = {
      ...this.#size(),
      scales: { x: { time: false } },
      axes: [{ size: 30 }, { size: 64, values: (_, ticks) => ticks.map(spell) }],
      series: [{ label: step === 1 ? "index" : `index (1 in ${step} drawn)` }, ...series],
    };
    this.#chart = new uPlot(options, [positions, ...heights], this.container);
  }

  #size(): { width: number; height: number } {
    return { width: this.container.clientWidth, height: HEIGHT };
  }
}
