// The charts that a model fills by itself, with NewTimeSeries.
/* exported drawSeries */

const SERIES_LABELS = {
  values: 'Value',
  sequenceMean: 'Mean so far',
  levelMean: 'Mean over time so far',
  table: 'Value',
  counts: 'Count',
};

/**
 * @param {HTMLElement} parent
 * @param {Series} series
 */
function drawSeries(parent, series) {
  const {figure, canvas} = chartCard(parent, series.name);
  const flags = styleFlags(series.flags, series.mode === 'counts' ? 'bars' : 'line');
  const hasSeveral = series.lines.length > 1;
  // The count of the values from 0 to below 1 is at position 1.
  const shift = series.mode === 'counts' ? -1 : 0;
  const datasets = series.lines.flatMap((line, i) => marks(
      line.map(([position, y]) => ({x: position + shift, y})), flags, PALETTE[i % PALETTE.length],
      hasSeveral ? `Line ${i + 1}` : SERIES_LABELS[series.mode]));
  const hasBars = datasets.some((dataset) => dataset.type === 'bar');
  if (series.thinned) for (const dataset of datasets) dataset.barThickness = 1;
  drawPlot(canvas, {
    datasets,
    xText: series.xText,
    yText: series.yText || SERIES_LABELS[series.mode],
    flags,
    x: {offset: hasBars, bounds: 'data', ticks: {precision: 0, maxRotation: 0, maxTicksLimit: 11}},
    y: {beginAtZero: hasBars},
    legend: hasSeveral,
  });
  if (series.thinned) figure.append(note('Thinned to the lowest and highest of neighbours.'));
  leftOutNote(figure, series.linesLeftOut, 'line');
}
