// Levels and queue lengths over time.
/* exported drawLevel */

/**
 * @param {HTMLElement} parent
 * @param {Level} level
 * @param {number} now
 * @param {number} warmup
 */
function drawLevel(parent, level, now, warmup) {
  const {canvas} = chartCard(parent, level.name + (level.isLine ? ': waiting in line' : ''));
  let area = 0;
  const spans = level.spans.map(([mean, least, greatest], i) => {
    const from = level.origin + i * level.width;
    const to = Math.min(now, from + level.width);
    area += (mean === null ? NaN : mean) * (to - from);
    const soFar = area / (to - level.origin);
    return {x: (from + to) / 2, mean, least, greatest, soFar: isNaN(soFar) ? null : soFar};
  });
  /**
   * @param {string} label
   * @param {'mean' | 'least' | 'greatest' | 'soFar'} reading
   * @param {string} colour
   * @param {number} borderWidth
   * @returns {Dataset}
   */
  const line = (label, reading, colour, borderWidth) => ({
    type: 'line', label, data: spans.map((span) => ({x: span.x, y: span[reading]})),
    borderColor: colour, backgroundColor: colour, borderWidth, pointRadius: 0,
    borderJoinStyle: 'round', stepped: reading === 'soFar' ? false : 'middle',
  });
  const band = PALETTE[0] + '24';
  drawPlot(canvas, {
    datasets: [
      line('Mean so far', 'soFar', PALETTE[1], 2),
      line('Level', 'mean', PALETTE[0], 1.2),
      {...line('Lowest and highest', 'greatest', band, 0), fill: '+1'},
      line('Lowest and highest', 'least', band, 0),
    ],
    xText: 'Time',
    yText: '',
    flags: ['horizontalGrid'],
    x: {min: level.origin, max: now},
    y: spans.every((span) => span.least === 0 && span.greatest === 0) ? {min: 0, max: 1} : {},
    legend: true,
    warmup,
  });
}
