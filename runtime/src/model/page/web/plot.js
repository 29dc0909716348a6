// All that knows Chart.js, but for the options of single datasets and axes.
/* exported PALETTE, chartCard, drawPlot, marks, styleFlags */

const PALETTE =
    ['#1f64ad', '#d9822b', '#12806f', '#b8405e', '#7550a6', '#6b7785', '#4aa8d8', '#8a8a1e'];
const MARK_FLAGS = ['bars', 'separateBars', 'barValues', 'dots', 'line'];

/**
 * @param {HTMLElement} parent
 * @param {string} title
 * @param {Child} control
 */
function chartCard(parent, title, control = null) {
  const canvas = html('canvas', '');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', title);
  const caption = html('figcaption', '', html('span', '', title), control);
  const figure = parent.appendChild(html('figure', '', caption, canvas));
  return {figure, canvas};
}

/**
 * A model's flags or, if they name no way of drawing, those with `usual` and a horizontal grid.
 * @param {string[]} flags
 * @param {string} usual
 */
function styleFlags(flags, usual) {
  if (flags.some((flag) => MARK_FLAGS.includes(flag))) return flags;
  return [...flags, usual, ...(flags.includes('verticalGrid') ? [] : ['horizontalGrid'])];
}

/**
 * The datasets that draw `points` as the flags ask.
 * @param {Datum[]} points
 * @param {string[]} flags
 * @param {string} colour
 * @param {string} label
 */
function marks(points, flags, colour, label) {
  const has = (/** @type {string} */ flag) => flags.includes(flag);
  const data = has('logScale') ? points.map((it) => Number(it.y) > 0 ? it : {...it, y: null})
                               : points;
  const shared = {data, label, borderColor: colour};
  /** @type {Dataset[]} */
  const datasets = [];
  if (has('line') || has('dots')) {
    datasets.push({...shared, type: 'line', backgroundColor: colour, borderWidth: 1.8,
                   clip: 4, showLine: has('line'), pointRadius: has('dots') ? 2.5 : 0});
  }
  if (has('bars') || has('separateBars') || datasets.length === 0) {
    datasets.push({...shared, type: 'bar', backgroundColor: colour + 'b8', barPercentage: 1,
                   categoryPercentage: has('separateBars') ? 0.72 : 1, inflateAmount: 0});
  }
  return datasets;
}

/**
 * @param {Chart} chart
 * @param {(datum: Datum, value: number, mark: Point & {width?: number}, of: Dataset) => void} draw
 */
function drawAtEachMark(chart, draw) {
  chart.ctx.save();
  chart.data.datasets.forEach((dataset, index) => {
    if (!chart.isDatasetVisible(index)) return;
    chart.getDatasetMeta(index).data.forEach((mark, i) => {
      const datum = dataset.data[i];
      if (datum.y !== null) draw(datum, datum.y, mark, dataset);
    });
  });
  chart.ctx.restore();
}

/** @param {Chart} chart */
function drawIntervals(chart) {
  const {ctx, chartArea} = chart;
  drawAtEachMark(chart, (datum, value, mark, dataset) => {
    if (!datum.half) return;
    const cap = Math.min(4, (mark.width || Infinity) / 3);
    const [low, high] = [value - datum.half, value + datum.half].map((end) => {
      const y = chart.scales.y.getPixelForValue(end);
      return y < chartArea.bottom ? Math.max(y, chartArea.top) : chartArea.bottom;
    });
    ctx.strokeStyle = dataset.type === 'bar' ? '#1b2733' : String(dataset.borderColor);
    ctx.stroke(new Path2D(`M${mark.x},${low}V${high}m${-cap},0h${2 * cap}V${high}` +
                          `M${mark.x - cap},${low}h${2 * cap}`));
  });
}

/**
 * Upright where a bar is too narrow for its value, and not at all where it is too narrow for that.
 * @param {Chart} chart
 */
function drawBarValues(chart) {
  const {ctx} = chart;
  drawAtEachMark(chart, (datum, value, mark) => {
    if (!mark.width || mark.width < 6) return;
    const text = numberText(value, 3);
    ctx.font = `10px ${Chart.defaults.font.family}`;
    const fits = ctx.measureText(text).width <= mark.width + 4;
    ctx.save();
    ctx.translate(mark.x, mark.y - 4);
    if (!fits) ctx.rotate(-Math.PI / 2);
    ctx.textAlign = fits ? 'center' : 'left';
    ctx.textBaseline = fits ? 'bottom' : 'middle';
    ctx.fillStyle = '#1b2733';
    ctx.fillText(text, 0, 0);
    ctx.restore();
  });
}

/**
 * PDF viewers darken thin lines on a transparent picture.
 * @param {Chart} chart
 */
function paintPaper({ctx}) {
  ctx.save();
  ctx.fillStyle = 'white';
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.restore();
}

/**
 * @param {Chart} chart
 * @param {number} warmup
 */
function shadeWarmup(chart, warmup) {
  const {ctx, chartArea: {left, right, top, bottom}} = chart;
  const end = Math.min(right, chart.scales.x.getPixelForValue(warmup));
  if (end <= left) return;
  ctx.save();
  ctx.fillStyle = '#5f6c7b22';
  ctx.fillRect(left, top, end - left, bottom - top);
  ctx.restore();
}

/**
 * @param {string} text
 * @param {boolean} hasGrid
 */
function axis(text, hasGrid) {
  return {
    type: 'linear',
    title: {display: text !== '', text},
    grid: {drawOnChartArea: hasGrid, color: '#e6ebf0', offset: false},
    ticks: {maxTicksLimit: 8, maxRotation: 0, includeBounds: false},
  };
}

/** @param {{raw: Datum, dataset: Dataset}} item */
function tooltipLine({raw, dataset}) {
  return `${dataset.label}: ${intervalTexts(raw.y, raw.half || null).join(' ')}`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Plot} plot
 */
function drawPlot(canvas, plot) {
  if (typeof Chart === 'undefined') {
    canvas.replaceWith(note('This C-SIM was built without Chart.js, so it draws no charts.'));
    return null;
  }
  [canvas.width, canvas.height] = plot.isSmall ? [330, 220] : [520, 270];
  Chart.defaults.color = '#5f6c7b';
  Chart.defaults.borderColor = '#b9c3ce';
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const has = (/** @type {string} */ flag) => plot.flags.includes(flag);
  const y = axis(plot.yText, has('horizontalGrid'));
  const decorations = {
    id: 'decorations',
    beforeDraw: paintPaper,
    beforeDatasetsDraw: (/** @type {Chart} */ chart) =>
      shadeWarmup(chart, plot.warmup || -Infinity),
    afterDatasetsDraw: (/** @type {Chart} */ chart) => {
      drawIntervals(chart);
      if (has('barValues')) drawBarValues(chart);
    },
  };
  const options = {
    animation: false,
    locale: 'en-US',
    // Drawn once and finely; the style sheet scales it, for print too.
    responsive: false,
    devicePixelRatio: 2,
    layout: {padding: {top: has('barValues') ? 22 : 4}},
    interaction: {mode: 'nearest', axis: 'x', intersect: false},
    scales: {
      x: {...axis(plot.xText, has('verticalGrid')), ...plot.x},
      y: has('logScale') ? {...y, type: 'logarithmic'} : {...y, ...plot.y},
    },
    plugins: {
      legend: {
        display: Boolean(plot.legend),
        position: 'bottom',
        labels: {
          boxWidth: 10,
          boxHeight: 10,
          filter: (/** @type {{text: string, datasetIndex: number}} */ item) =>
            plot.datasets.findIndex((it) => it.label === item.text) === item.datasetIndex,
        },
      },
      tooltip: {
        callbacks: {
          title: (/** @type {{raw: Datum}[]} */ [{raw}]) => raw.title || numberText(raw.x, 6),
          label: tooltipLine,
        },
      },
    },
  };
  return new Chart(
      canvas, {type: 'line', data: {datasets: plot.datasets}, options, plugins: [decorations]});
}
