// The page as a whole. The build joins all scripts of this folder, and then calls showReport.
/* exported showReport */

const RELOAD_MILLISECONDS = 3000;
const STALE_MILLISECONDS = 60000;

/** @param {Report} report */
function heading(report) {
  const runs = report.succeeded + report.failed;
  const scenarios = report.scenarios.length + report.scenariosLeftOut;
  const facts = [
    ['Runs', numberText(runs)],
    ['Scenarios', scenarios > 1 ? numberText(scenarios) : ''],
    ['First replication', report.firstReplication > 1 ? numberText(report.firstReplication) : ''],
    ['Simulated time', runs === 1 && report.run ? numberText(report.run.now, 6) : ''],
    ['Warm-up', report.warmup > 0 ? numberText(report.warmup, 6) : 'none'],
    ['Seed', report.seed],
  ].filter(([, value]) => value);
  return html(
      'header', '', html('p', '', 'Simulation report'), html('h1', '', report.model),
      html('dl', '', ...facts.map(
          ([name, value]) => html('div', '', html('dt', '', name), html('dd', '', value)))));
}

/** @param {Report} report */
function notices({writtenAt, succeeded, failed, interrupted, run}) {
  const texts = [];
  if (writtenAt !== undefined && Date.now() - writtenAt > STALE_MILLISECONDS) {
    const time = new Date(writtenAt).toLocaleString();
    texts.push(`Incomplete: the model was still running at ${time}, and has been silent since.`);
  } else if (writtenAt !== undefined) {
    texts.push('Still running. These figures are provisional, and the page refreshes itself.');
  }
  if (failed > 0) texts.push(`Incomplete: ${counted(failed, 'run')} failed.`);
  if (interrupted) texts.push('Incomplete: the experiment was interrupted.');
  if (succeeded > 0 && run === null) {
    texts.push('The flow and the charts of one run are missing, since the first has no results.');
  }
  return texts.map((text) => html('p', 'notice', text));
}

/**
 * @template T
 * @param {[id: string, title: string, lead: string]} about
 * @param {Charts<T>} kind
 * @param {(parent: HTMLElement, chart: T) => void} draw
 */
function showCharts(about, {charts, leftOut}, draw) {
  if (charts.length + leftOut === 0) return;
  const parent = section(...about);
  const grid = parent.appendChild(html('div', 'charts'));
  for (const chart of charts) draw(grid, chart);
  leftOutNote(parent, leftOut, 'chart');
}

/**
 * @param {Report} report
 * @param {RunView} run
 */
function showRun(report, run) {
  const {label} = report.scenarios[0];
  const isOneOfSeveral = report.succeeded + report.failed > 1 || label !== '';
  const whichRun = !isOneOfSeveral ? '' :
    `From one run: replication ${report.firstReplication}${label ? ' of ' + label : ''}.`;
  const aboutWarmup = report.warmup > 0 ? 'The warm-up is shaded.' :
    'A mean that is still drifting calls for a longer run or a warm-up.';
  showFlow(run.flow, whichRun);
  showCharts(['levels', 'Over time', `Levels and queue lengths. ${aboutWarmup} ${whichRun}`],
             run.levels, (parent, level) => drawLevel(parent, level, run.now, report.warmup));
  showCharts(['histograms', 'Distributions', whichRun], run.histograms, drawHistogram);
  showCharts(['series', 'Series', whichRun], run.series, drawSeries);
}

function showReport() {
  /** @type {Report} */
  const report = JSON.parse(document.getElementsByTagName('script')[0].text);
  document.title = `${report.model}: simulation report`;
  document.body.append(
      heading(report), html('nav', ''), html('main', '', ...notices(report)),
      html('footer', '', 'Simulated with C-SIM. Charts by Chart.js, under the MIT licence.'));
  if (report.writtenAt !== undefined) {
    setInterval(() => isReplaying || location.reload(), RELOAD_MILLISECONDS);
  }
  showSweep(report);
  showResults(report);
  if (report.run !== null) showRun(report, report.run);
  showParameters(report);
}
