// The tables of parameters and results.
/* exported showParameters, showResults, estimatesOf, splitResults */

const MOST_TILES = 10;
const SCENARIOS_PER_TABLE = 6;
const MOST_INTERVALS_IN_LINE = 5;
const MOST_EVEN_COLUMNS = 6;
const MOST_VALUES_LISTED = 8;
// With several scenarios these readings are folded away, as is whatever is the same in all.
const MINOR_READING = /\.(sd|min|max|sum|rate|p50|p95|p99|waiting)$/;
const NO_ESTIMATE = {mean: null, half: null, difference: null, differenceHalf: null};

/**
 * Looks up a scenario's results by their index. A lone run takes its intervals from batch means.
 * @param {Report} report
 * @param {Scenario} scenario
 * @returns {(result: number) => Estimate}
 */
function estimatesOf(report, scenario) {
  const isLone = report.succeeded === 1 && report.run !== null;
  const batchHalves = new Map(isLone && report.run ? report.run.intervals : []);
  const estimates = new Map(scenario.results.map(([result, mean, half, difference, ofIt]) => {
    const batchHalf = batchHalves.get(report.resultNames[result]);
    return [result, {mean, half: batchHalf || half, difference, differenceHalf: ofIt}];
  }));
  return (result) => estimates.get(result) || NO_ESTIMATE;
}

/**
 * The indices of the results, those of most interest apart from the rest.
 * @param {Report} report
 */
function splitResults({resultNames, scenarios}) {
  const byResult = groupBy(scenarios.flatMap((it) => it.results), ([result]) => result);
  const isMajor = (/** @type {number} */ result) => !MINOR_READING.test(resultNames[result]) &&
      new Set((byResult.get(result) || []).map(([, mean]) => mean)).size > 1;
  const groups = groupBy(resultNames.keys(), isMajor);
  const [major, minor] = [groups.get(true) || [], groups.get(false) || []];
  return major.length > 0 ? {major, minor} : {major: minor, minor: []};
}

/** @param {Estimate} estimate */
function estimateCell({mean, half, difference, differenceHalf}) {
  const [meanText, halfText] = intervalTexts(mean, half);
  const cell = html('span', '', meanText, halfText ? html('small', '', ' ' + halfText) : null);
  if (difference !== null && (difference || differenceHalf)) {
    const isClear = differenceHalf !== null && Math.abs(difference) > differenceHalf;
    const text = (difference > 0 ? '+' : '') + intervalTexts(difference, differenceHalf).join(' ');
    cell.append(html('small', isClear ? 'difference clear' : 'difference', text));
  }
  return cell;
}

/** @param {Report} report */
function showParameters(report) {
  if (report.parameters.length === 0 || report.scenarios.length === 0) return;
  const settings = groupBy(report.scenarios.flatMap((it) => it.values), ([index]) => index);
  const rows = report.parameters.map(({name, help}, index) => {
    const values = [...new Set((settings.get(index) || []).map(([, value]) => value))];
    const isLong = values.length > MOST_VALUES_LISTED;
    const listed = isLong ? [...values.slice(0, 3), '…', values[values.length - 1]] : values;
    return [name, listed.join(', '), help];
  });
  section('parameters', 'Parameters', 'The values that these results rest on.')
      .append(table('prose', ['Name', 'Value', 'Meaning'], rows));
}

/**
 * Statistics with the same readings share a table. A result on its own gets a tile.
 * @param {HTMLElement} parent
 * @param {Report} report
 */
function showOneScenario(parent, report) {
  const estimate = estimatesOf(report, report.scenarios[0]);
  const results = report.resultNames.map((name, index) => {
    const dot = name.lastIndexOf('.');
    return {name, index, stem: name.slice(0, dot + 1) || name, reading: name.slice(dot + 1)};
  });
  const statistics = [...groupBy(results, (it) => it.stem).values()];
  const lone = statistics.filter((it) => it.length === 1).map(([only]) => only);
  const cell = (/** @type {{index: number}} */ result) => estimateCell(estimate(result.index));
  if (lone.length > MOST_TILES) {
    parent.append(table('', ['Result', 'Value'], lone.map((it) => [it.name, cell(it)])));
  } else if (lone.length > 0) {
    const tiles = lone.map((it) => html('div', 'tile', it.name, html('b', '', cell(it))));
    parent.append(html('div', 'tiles', ...tiles));
  }
  const alike = groupBy(statistics.filter((it) => it.length > 1),
                        (readings) => readings.map((it) => it.reading).join());
  for (const group of alike.values()) {
    const headings = ['Statistic', ...group[0].map((it) => it.reading)];
    const rows = group.map((readings) => [readings[0].stem.slice(0, -1), ...readings.map(cell)]);
    const intervals = group[0].filter(({index}) => estimate(index).half).length;
    const spacing = headings.length <= MOST_EVEN_COLUMNS ? 'even' : '';
    parent.append(table(intervals > MOST_INTERVALS_IN_LINE ? 'wide' : spacing, headings, rows));
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Report} report
 * @param {number[]} results
 */
function showSideBySide(parent, report, results) {
  const count = report.scenarios.length;
  const perTable = Math.ceil(count / Math.ceil(count / SCENARIOS_PER_TABLE));
  for (let first = 0; first < count; first += perTable) {
    const scenarios = report.scenarios.slice(first, first + perTable);
    const estimates = scenarios.map((scenario) => estimatesOf(report, scenario));
    const rows = results.map((result) => [
      report.resultNames[result], ...estimates.map((estimate) => estimateCell(estimate(result)))]);
    parent.append(table('even', ['Result', ...scenarios.map((it) => it.label)],
                        [['Runs', ...scenarios.map((it) => numberText(it.runs))], ...rows]));
  }
}

/** @param {Report} report */
function resultsLead(report) {
  const isReplicated = report.scenarios.some((scenario) => scenario.runs > 1);
  const intervals = 'Means over the replications, ± the half-width of their 95% intervals.';
  if (report.scenarios.length === 1) {
    return isReplicated ? intervals :
      'From a single run. Where a mean has a ±, that is its 95% interval by batch means.';
  }
  const differences = ' Below each value is its difference from the first scenario';
  return isReplicated ? `${intervals}${differences}, in blue where the interval excludes zero.` :
                        `One run for each scenario, so there are no intervals.${differences}.`;
}

/** @param {Report} report */
function showResults(report) {
  if (report.resultNames.length === 0) return;
  const parent = section('results', 'Results', resultsLead(report));
  if (report.scenarios.length === 1) {
    showOneScenario(parent, report);
  } else {
    const {major, minor} = splitResults(report);
    showSideBySide(parent, report, major);
    if (minor.length > 0) {
      parent.append(onDemand(counted(minor.length, 'further result'),
                             (details) => showSideBySide(details, report, minor)));
    }
  }
  leftOutNote(parent, report.resultsLeftOut, 'result');
  leftOutNote(parent, report.scenariosLeftOut, 'scenario');
}
