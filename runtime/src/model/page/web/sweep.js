// Each result against the swept parameter.
/* exported showSweep */

const SWEEP_CHARTS_AT_FIRST = 24;
const MOST_SWEEP_CHARTS = 150;

/** @typedef {{x: number, title: string, estimate: (result: number) => Estimate}} SweepPoint */

/**
 * @typedef {object} SweepAxes
 * @property {string} xText
 * @property {string[] | null} categories  null if x is a parameter's value
 * @property {Map<string, SweepPoint[]>} lines
 */

/**
 * The swept number with the most values goes along x, and the other settings make the lines.
 * Where that will not do, the scenarios stand side by side.
 * @param {Report} report
 * @returns {SweepAxes}
 */
function sweepAxes(report) {
  const {scenarios, parameters} = report;
  const varied = [...groupBy(scenarios.flatMap((it) => it.settings), ([index]) => index)]
      .map(([index, all]) => ({index, values: new Set(all.map(([, value]) => value))}))
      .filter(({values}) => values.size > 1)
      .sort((a, b) => b.values.size - a.values.size);
  const along = varied.find(({index, values}) => parameters[index].isNumber &&
                                                 [...values].every((it) => isFinite(Number(it))));
  const points = scenarios.map((scenario, x) => ({
    x, title: scenario.label, estimate: estimatesOf(report, scenario),
    settings: new Map(scenario.settings),
  }));
  if (along !== undefined && !report.hasScenarioFile) {
    const others = varied.filter((it) => it !== along);
    const lines = groupBy(
        points.map((it) => ({...it, x: Number(it.settings.get(along.index))}))
            .sort((a, b) => a.x - b.x),
        ({settings}) =>
          others.map(({index}) => `${parameters[index].name}=${settings.get(index)}`).join(', '));
    if (lines.size <= PALETTE.length) {
      return {xText: parameters[along.index].name, categories: null, lines};
    }
  }
  return {xText: '', categories: scenarios.map((it) => it.label), lines: new Map([['', points]])};
}

/**
 * @param {HTMLElement} parent
 * @param {SweepAxes} axes
 * @param {string} name
 * @param {number} result
 */
function drawSweep(parent, {xText, categories, lines}, name, result) {
  const flags = ['dots', 'horizontalGrid', ...(categories ? [] : ['line'])];
  const datasets = [...lines].flatMap(([label, points], i) => {
    const data = points.map(({x, title, estimate}) => {
      const {mean, half} = estimate(result);
      return {x, y: mean, half, title};
    });
    return marks(data, flags, PALETTE[i], label || name);
  });
  const data = datasets.flatMap((dataset) => dataset.data);
  const ends = data.flatMap(({y, half}) => y === null ? [] : [y - Number(half), y + Number(half)]);
  const precision = data.every(({x}) => Number.isInteger(x)) ? 0 : undefined;
  const labelOf = (/** @type {number} */ x) => categories && categories[x];
  drawPlot(chartCard(parent, name).canvas, {
    datasets,
    xText,
    yText: '',
    flags,
    x: {offset: true, bounds: 'data',
        ticks: categories ? {precision, callback: labelOf} : {precision, maxTicksLimit: 8}},
    y: ends.length === 0 ? {} : {suggestedMin: ends.reduce((a, b) => Math.min(a, b)),
                                 suggestedMax: ends.reduce((a, b) => Math.max(a, b))},
    legend: lines.size > 1,
    isSmall: true,
  });
}

/** @param {Report} report */
function showSweep(report) {
  if (report.scenarios.length < 2 || report.resultNames.length === 0) return;
  const axes = sweepAxes(report);
  const parent = section('scenarios', 'Scenarios', axes.categories ?
    'Each result by scenario. Bars span the 95% intervals.' :
    `Each result against ${axes.xText}. Bars span the 95% intervals.`);
  const draw = (/** @type {HTMLElement} */ within, /** @type {number[]} */ results) => {
    const grid = within.appendChild(html('div', 'charts small'));
    for (const result of results) drawSweep(grid, axes, report.resultNames[result], result);
  };
  const {major, minor} = splitResults(report);
  draw(parent, major.slice(0, SWEEP_CHARTS_AT_FIRST));
  const rest = [...major.slice(SWEEP_CHARTS_AT_FIRST), ...minor];
  if (rest.length === 0) return;
  parent.append(onDemand(counted(rest.length, 'further result'), (details) => {
    draw(details, rest.slice(0, MOST_SWEEP_CHARTS));
    leftOutNote(details, rest.length - MOST_SWEEP_CHARTS, 'chart');
  }));
}
