// The data that page.cpp, run_view.cpp and flow_graph.cpp write.

/** Null stands for NaN and the infinities. */
type Value = number | null;
/** A parameter's index, and its value as text. */
type Setting = [number, string];

interface Report {
  model: string;
  seed: string;
  warmup: number;
  firstReplication: number;
  succeeded: number;
  failed: number;
  interrupted: boolean;
  hasScenarioFile: boolean;
  parameters: {name: string, help: string, isNumber: boolean}[];
  resultNames: string[];
  resultsLeftOut: number;
  scenarios: Scenario[];
  scenariosLeftOut: number;
  run: RunView | null;
  /** Only while the runs go on; as Date.now(). */
  writtenAt?: number;
}

interface Scenario {
  label: string;
  /** What the command line has set. */
  settings: Setting[];
  values: Setting[];
  runs: number;
  results: [result: number, mean: Value, half: Value, difference: Value, differenceHalf: Value][];
}

/** `half` is the half-width of a 95% interval. */
interface Estimate {
  mean: Value;
  half: Value;
  difference: Value;
  differenceHalf: Value;
}

interface RunView {
  now: number;
  intervals: [result: string, half: Value][];
  levels: Charts<Level>;
  histograms: Charts<Histogram>;
  series: Charts<Series>;
  flow: Flow;
}

interface Charts<T> {
  charts: T[];
  leftOut: number;
}

interface Level {
  name: string;
  /** Whether it is the line for a resource. */
  isLine: boolean;
  origin: number;
  width: number;
  spans: [mean: Value, least: Value, greatest: Value][];
}

interface Styled {
  name: string;
  xText: string;
  yText: string;
  flags: string[];
}

interface Histogram extends Styled {
  overTime: boolean;
  problem?: string;
  /** The underflow, the bins and the overflow; or nothing. */
  bins: [from: number, to: number, weight: number, shareHalf: Value, distributionHalf: Value][];
}

interface Series extends Styled {
  mode: 'values' | 'sequenceMean' | 'levelMean' | 'table' | 'counts';
  thinned: boolean;
  linesLeftOut: number;
  lines: [position: number, value: Value][][];
}

interface Flow {
  nodes: FlowNode[];
  edges: FlowEdge[];
  edgesLeftOut: number;
  replayEnd: number;
  moves: [time: number, edge: number][];
  changes: [time: number, node: number, moreWaiting: number, moreBusy: number][];
}

interface FlowNode {
  id: number;
  name: string;
  kind: string;
  many?: boolean;
  /** These three only for a block. */
  note?: string;
  x?: Value;
  y?: Value;
}

interface FlowEdge {
  from: number;
  to: number;
  traffic: 'jobs' | 'requests' | 'starts';
  count: number;
  weight: Value;
}

// What the scripts pass among themselves.

interface Point {
  x: number;
  y: number;
}

/** A cubic Bézier curve. */
type Curve = [Point, Point, Point, Point];

interface Datum {
  x: number;
  y: Value;
  half?: Value;
  /** What the tooltip calls it. */
  title?: string;
}

interface Dataset {
  type: 'line' | 'bar';
  data: Datum[];
  label?: string;
  [option: string]: unknown;
}

interface Plot {
  datasets: Dataset[];
  xText: string;
  yText: string;
  /** As a model's; see Styled. */
  flags: string[];
  /** Further options of Chart.js for each axis. */
  x?: object;
  y?: object;
  legend?: boolean;
  isSmall?: boolean;
  warmup?: number;
}

// As much of Chart.js as is used here, which versions 3.9 and 4 have in common.

interface ChartScale {
  getPixelForValue(value: number): number;
}

declare class Chart {
  static defaults: {color: string, borderColor: string, font: {family: string, size: number}};
  constructor(canvas: HTMLCanvasElement, config: object);
  ctx: CanvasRenderingContext2D;
  chartArea: {left: number, right: number, top: number, bottom: number};
  scales: {x: ChartScale, y: ChartScale};
  data: {datasets: Dataset[]};
  getDatasetMeta(index: number): {data: (Point & {width?: number})[]};
  isDatasetVisible(index: number): boolean;
  destroy(): void;
}
