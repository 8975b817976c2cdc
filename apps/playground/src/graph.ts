import { Graph, layout } from "@dagrejs/dagre";
import type { Box } from "./diagram.js";
import { html, svg } from "./dom.js";

/** Laying out more would stall the page. */
const MAX_BOXES = 200;
const CHARACTER_WIDTH = 8;
const BOX_HEIGHT = 26;

export function drawGraph(boxes: readonly Box[]): Element {
  if (boxes.length > MAX_BOXES)
    return html("p", {}, `${boxes.length} nodes are too many to draw. The kernels are listed below.`);

  const graph = new Graph({ compound: true }).setGraph({ nodesep: 24, ranksep: 36, marginx: 2, marginy: 2 });
  const kernels = [...new Set(boxes.flatMap(({ kernel }) => kernel ?? []))];
  for (const kernel of kernels) graph.setNode(`kernel ${kernel + 1}`, {});
  for (const [id, { label, kernel, sources }] of boxes.entries()) {
    graph.setNode(String(id), { width: label.length * CHARACTER_WIDTH + 20, height: BOX_HEIGHT });
    if (kernel !== undefined) graph.setParent(String(id), `kernel ${kernel + 1}`);
    for (const source of sources) graph.setEdge(String(source), String(id), {});
  }
  layout(graph);

  const frames = kernels.map((kernel) => {
    const name = `kernel ${kernel + 1}`;
    const { x, y, width, height } = graph.node(name);
    return { name, x: x - width / 2, y: y - height / 2, width, height };
  });
  const outlines = frames.map(({ name: _, ...frame }) => svg("rect", { class: "kernel", ...frame, rx: 8 }));
  const titles = frames.map(({ name, x, y }) => svg("text", { class: "title", x: x + 6, y: y + 9 }, name));
  const edges = graph.edges().map((edge) => {
    const points: { x: number; y: number }[] = graph.edge(edge).points;
    return svg("polyline", { class: "edge", points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
  });
  const nodes = boxes.map(({ label, kernel }, id) => {
    const { x, y, width, height } = graph.node(String(id));
    const isData = kernel === undefined;
    return svg(
      "g",
      { class: isData ? "data" : "op" },
      svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: isData ? height / 2 : 4 }),
      svg("text", { x, y, "text-anchor": "middle" }, label),
    );
  });

  const { width, height } = graph.graph();
  const arrow = svg(
    "marker",
    { id: "arrow", markerWidth: 6, markerHeight: 6, refX: 6, refY: 3, orient: "auto" },
    svg("path", { d: "M0,0 L6,3 L0,6 Z" }),
  );
  // It shrinks to fit a narrow page, but scrolls before its text becomes too small to read.
  const style = `width: clamp(${0.7 * width}px, 100%, ${width}px)`;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, style, role: "img", "aria-label": "The graph" },
    arrow,
    ...outlines,
    ...edges,
    ...titles,
    ...nodes,
  );
}
