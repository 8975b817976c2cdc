// Lines as a chart, or as bars where the points are a few names.
import { forReading } from "@opfuse/core/internal";
import type { ResultTable } from "@opfuse/query/internal";
import uPlot from "uplot";
import { html } from "./dom.js";
import { type Line, type Lines, linesOf } from "./lines.js";
import { extentOf, Scale } from "./scale.js";

const COLORS = ["#1f66c9", "#d9730d", "#c22f4b", "#1c8a5a", "#7a4fc4", "#0e8a9c", "#8a6d1c", "#5b6675"];
const [HEIGHT, SHARED_HEIGHT] = [240, 160];
/** Of a chart's height, for a line to stay in it. */
const LEAST_SHARE = 0.02;
const MAX_BARS = 40;
const FONT = "12px system-ui, sans-serif";
/** A tick and its gap, beside a label. */
const TICK_ROOM = 18;
const MAX_TICK_LENGTH = 24;

/** Between 1, 2 and 5 times a power of ten: a tick falls on a point, never between two. */
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

function widest(texts: readonly string[]): number {
  ruler.font = FONT;
  return Math.ceil(Math.max(0, ...texts.map((text) => ruler.measureText(text).width)));
}

const spellHeight = (height: number | null | undefined): string =>
  typeof height === "number" ? forReading(height) : "";

function chart(
  { axis, length, labelAt, lines }: Lines,
  colors: readonly string[],
  height: number,
  signal: AbortSignal,
): HTMLElement {
  const scale = new Scale(lines);
  const container = html("div", { class: "chart" });
  const tickAt = (point: number): string =>
    point >= 0 && point < length ? labelAt(point).slice(0, MAX_TICK_LENGTH) : "";
  const tickWidth = widest([0, length >> 1, length - 1].map(tickAt));
  const options: uPlot.Options = {
    width: 0,
    height,
    title: lines[0].topic,
    // The labels at either end are centred on their ticks.
    padding: [10, tickWidth / 2 + 4, 0, 0],
    scales: { x: { time: false } },
    axes: [
      {
        font: FONT,
        size: 32,
        space: tickWidth + 20,
        incrs: WHOLE_STEPS,
        values: (_, ticks) => ticks.map(tickAt),
      },
      {
        font: FONT,
        size: (_, labels) => Math.max(widest(labels ?? []) + TICK_ROOM, tickWidth / 2 + 4),
        values: (_, ticks) => ticks.map((tick) => scale.spell(tick)),
      },
    ],
    series: [
      // Until the pointer picks a point, the legend shows the last.
      { label: axis, value: (_, point) => labelAt(point ?? length - 1) },
      ...lines.map(({ name, heights }, index) => ({
        label: name,
        stroke: colors[index],
        value: (_: uPlot, _place: number, _series: number, point: number | null) =>
          spellHeight(heights[point ?? length - 1]),
      })),
    ],
  };
  const points = Array.from({ length }, (_, point) => point);
  const places = lines.map(({ heights }) =>
    heights.map((each) => (typeof each === "number" ? scale.place(each) : each)),
  );
  const drawn = new uPlot(options, [points, ...places], container);
  const observer = new ResizeObserver(() => drawn.setSize({ width: container.clientWidth, height }));
  observer.observe(container);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    drawn.destroy();
  });
  return container;
}

function bars({ name, heights }: Line, labelAt: Lines["labelAt"], color: string): HTMLElement {
  const values = heights.map((height) => height ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (extent: number): string => `${(100 * extent) / (high - low || 1)}%`;
  const rows = values.flatMap((value, point) => {
    const style = `margin-left: ${share(Math.min(value, 0) - low)}; width: ${share(Math.abs(value))}; background: ${color}`;
    return [
      html("span", {}, labelAt(point)),
      html("span", {}, html("i", { style })),
      html("span", {}, spellHeight(heights[point])),
    ];
  });
  return html("figure", { class: "bars" }, html("figcaption", {}, name), ...rows);
}

/** Lines share a chart unless that would press one of them flat, as a volume does a price. */
function byScale(lines: readonly Line[]): Line[][] {
  const spread = (some: readonly Line[]): number => extentOf(some).reduce((low, high) => high - low);
  const charts: Line[][] = [];
  for (const line of lines) {
    const fits = (others: readonly Line[]): boolean => {
      const least = LEAST_SHARE * spread([...others, line]);
      return [others, [line]].map(spread).every((own) => own <= 0 || own >= least);
    };
    const home = charts.find(fits);
    if (home) home.push(line);
    else charts.push([line]);
  }
  return charts;
}

function figuresOf(drawing: Lines, signal: AbortSignal): HTMLElement[] {
  const { length, lines, labelAt, areNames } = drawing;
  if (areNames && length * lines.length <= MAX_BARS)
    return lines.map((line, index) => bars(line, labelAt, COLORS[index]));
  const topics = [...new Set(lines.map(({ topic }) => topic))];
  const charts = topics.flatMap((topic) => {
    const own = lines.filter((line) => line.topic === topic);
    return (topic === undefined ? byScale(own) : [own]).map((some) => ({
      some,
      colors: some.map((line) => COLORS[own.indexOf(line)]),
    }));
  });
  const height = charts.length > 1 ? SHARED_HEIGHT : HEIGHT;
  return charts.map(({ some, colors }) => chart({ ...drawing, lines: some }, colors, height, signal));
}

/** `signal` frees the charts, once they are off the page. */
export function plot(table: ResultTable, signal: AbortSignal): HTMLElement[] {
  const drawing = linesOf(table);
  const { length, lines, notes } = drawing;
  if (length < 2 || lines.length === 0) return [];
  const note = html("p", { class: "hidden-note" }, `Not drawn: ${notes.join(", ")}.`);
  return [...figuresOf(drawing, signal), ...(notes.length > 0 ? [note] : [])];
}
