// The two charts: strength over a run, and the evaluation over a game.

import { refill, shape, styled } from "./dom.js";
import { signed } from "./format.js";

/** @typedef {{x: number, y: number, low: number, high: number}} ChartPoint */
/** @typedef {{colour: string, label: string, points: ChartPoint[]}} Series */
/** @typedef {(width: number, height: number) => SVGElement[]} Painter */

const MARGIN = { left: 46, right: 18, top: 10, bottom: 24 };

/** A curve with more points than this is drawn without them. */
const MOST_DOTS = 40;

/** An SVG that is painted in pixels, and again whenever its host changes size. */
export class Chart {
  /** @type {Painter} */
  #painter = () => [];

  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    new ResizeObserver(() => this.paint(this.#painter)).observe(host);
  }

  /** @param {Painter} painter */
  paint(painter) {
    this.#painter = painter;
    const { clientWidth: width, clientHeight: height } = this.host;
    if (width) refill(this.host, [shape("svg", { width, height }, ...painter(width, height))]);
  }
}

/**
 * Round values from `low` to `high`, about `wanted` of them.
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 * @param {number[]} preferred Steps to choose from before the decimal ones.
 * @param {number} smallest The smallest step.
 */
export function ticks(low, high, wanted, preferred = [], smallest = 1) {
  const rough = Math.max((high - low) / wanted, smallest);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = [...preferred, decade, 2 * decade, 5 * decade].find((size) => size >= rough) ?? 10 * decade;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/**
 * @param {Series[]} all
 * @param {{label: (x: number) => string, steps?: number[], cursor?: number}} axis
 * @returns {Painter}
 */
export function strengthChart(all, axis) {
  return (width, height) => {
    const points = all.flatMap((series) => series.points);
    if (!points.length)
      return [shape("text", { x: width / 2, y: height / 2, "text-anchor": "middle" }, "No rating yet")];
    const [right, low, high] = points.reduce(
      (most, point) => [Math.max(most[0], point.x), Math.min(most[1], point.low), Math.max(most[2], point.high)],
      [1, 0, 1],
    );
    /** @type {(value: number) => number} */
    const x = (value) => MARGIN.left + (value / right) * (width - MARGIN.left - MARGIN.right);
    /** @type {(value: number) => number} */
    const y = (value) => MARGIN.top + ((high - value) / (high - low)) * (height - MARGIN.top - MARGIN.bottom);
    const rules = ticks(low, high, height / 45).flatMap((value) => [
      shape("line", { class: "rule", x1: x(0), x2: x(right), y1: y(value), y2: y(value) }),
      shape("text", { x: MARGIN.left - 8, y: y(value) + 4, "text-anchor": "end" }, signed(value)),
    ]);
    const labels = ticks(0, right, width / 80, axis.steps).map((value) =>
      shape("text", { x: x(value), y: height - 4, "text-anchor": "middle" }, axis.label(value)),
    );
    const curves = all.map(({ colour, label, points }) => {
      /** @type {(key: keyof ChartPoint) => number[][]} */
      const along = (key) => points.map((point) => [x(point.x), y(point[key])]);
      const dots = points.length > MOST_DOTS ? [] : along("y").map(([cx, cy]) => shape("circle", { cx, cy, r: 2.5 }));
      const band = shape("polygon", { class: "band", points: [...along("high"), ...along("low").reverse()].join(" ") });
      const curve = shape("polyline", { class: "curve", points: along("y").join(" ") });
      return styled(shape("g", {}, shape("title", {}, label), band, curve, ...dots), { color: colour });
    });
    const at = x(Math.min(axis.cursor ?? 0, right));
    const cursor = shape("line", { class: "cursor", x1: at, x2: at, y1: y(low), y2: y(high) });
    return [...rules, ...labels, ...curves, ...(axis.cursor === undefined ? [] : [cursor])];
  };
}

/**
 * Black's share fills the graph from the bottom.
 * @param {{share: number, mark: string | null}[]} judged One for each ply so far.
 * @param {number} plies
 * @param {number} current
 * @param {{side: string, label: string, points: {ply: number, share: number}[]}[]} curves The players' own scores.
 * @returns {Painter}
 */
export function evaluationGraph(judged, plies, current, curves) {
  return (width, height) => {
    /** @type {(ply: number) => number} */
    const x = (ply) => (ply / plies) * width;
    const points = [judged[0], ...judged].map((ply, at) => [x(at), height * (1 - (ply?.share ?? 0.5))]);
    const end = x(judged.length);
    const marks = judged.flatMap(({ mark }, at) => {
      const [cx, cy] = points[at + 1];
      return mark ? [shape("circle", { class: mark, cx, cy: Math.min(Math.max(cy, 5), height - 5), r: 4.5 })] : [];
    });
    const own = curves
      .filter(({ points }) => points.length)
      .map(({ side, label, points }) => {
        const places = points.map(({ ply, share }) => [x(ply), 1 + (height - 2) * (1 - share)]);
        return shape("polyline", { class: `own of-${side}`, points: places.join(" ") }, shape("title", {}, label));
      });
    return [
      shape("rect", { class: "white", width: end, height }),
      shape("polygon", { class: "black", points: [[0, height], ...points, [end, height]].join(" ") }),
      shape("line", { class: "rule", x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
      ...own,
      shape("line", { class: "cursor", x1: x(current), x2: x(current), y1: 0, y2: height }),
      ...marks,
    ];
  };
}
