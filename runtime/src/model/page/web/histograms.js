// Histograms, each in five views.
/* exported drawHistogram */

const HISTOGRAM_VIEWS = new Map([
  ['counts', 'Counts'],
  ['shares', 'Shares'],
  ['density', 'Density'],
  ['distribution', 'Distribution'],
  ['complement', 'Complement'],
]);

/** @param {Histogram} histogram */
function totalWeight(histogram) {
  return histogram.bins.reduce((sum, bin) => sum + bin[2], 0);
}

/**
 * The share below each edge, or at and above it.
 * @param {Histogram} histogram
 * @param {boolean} isComplement
 * @returns {Datum[]}
 */
function cumulativePoints(histogram, isComplement) {
  const total = totalWeight(histogram);
  let below = 0;
  return histogram.bins.slice(0, -1).map(([, to, weight, , half]) => {
    below += weight;
    const title = `${isComplement ? 'At least' : 'Below'} ${numberText(to, 6)}`;
    return {x: to, y: (isComplement ? total - below : below) / total, half, title};
  });
}

/**
 * The bins and, a bin's width beyond them, what fell outside. That has no density.
 * @param {Histogram} histogram
 * @param {string} view
 */
function binPoints(histogram, view) {
  const {bins} = histogram;
  const total = totalWeight(histogram);
  const width = bins[1][1] - bins[1][0];
  /** @type {{inside: Datum[], outside: Datum[]}} */
  const points = {inside: [], outside: []};
  bins.forEach(([from, to, weight, shareHalf], i) => {
    const unit = view === 'counts' ? total : view === 'shares' ? 1 : 1 / (to - from);
    const datum = {y: view === 'counts' ? weight : weight / total * unit,
                   half: shareHalf === null ? null : shareHalf * unit};
    const isShownOutside = weight > 0 && view !== 'density';
    if (i > 0 && i < bins.length - 1) {
      const title = `${numberText(from, 6)} to ${numberText(to, 6)}`;
      points.inside.push({...datum, x: from + width / 2, title});
    } else if (isShownOutside && i === 0) {
      points.outside.push({...datum, x: to - width / 2, title: `Below ${numberText(to, 6)}`});
    } else if (isShownOutside && !histogram.flags.includes('noOverflow')) {
      const x = points.inside[points.inside.length - 1].x + width;
      points.outside.push({...datum, x, title: `At least ${numberText(from, 6)}`});
    }
  });
  return {...points, width};
}

/**
 * @param {Histogram} histogram
 * @param {string} view
 * @returns {Plot}
 */
function histogramPlot(histogram, view) {
  const isCumulative = view === 'distribution' || view === 'complement';
  const flags = styleFlags(histogram.flags, isCumulative ? 'line' : 'separateBars');
  const {inside, outside, width} = binPoints(histogram, view);
  const all = isCumulative ? cumulativePoints(histogram, view === 'complement')
                           : [...inside, ...outside].sort((a, b) => a.x - b.x);
  const data = flags.includes('intervals') ? all : all.map((datum) => ({...datum, half: null}));
  const label = view === 'counts' && histogram.overTime ? 'Time' : HISTOGRAM_VIEWS.get(view) || '';
  const datasets = marks(data, flags, PALETTE[0], label);
  const outsideXs = isCumulative ? [] : outside.map((datum) => datum.x);
  for (const dataset of datasets) {
    const usual = dataset.backgroundColor;
    dataset.backgroundColor = data.map(({x}) => outsideXs.includes(x) ? PALETTE[1] : usual);
  }
  const margin = datasets.some((dataset) => dataset.type === 'bar') ? width / 2 : 0;
  return {
    datasets,
    xText: histogram.xText,
    yText: view === chosenView(histogram) && histogram.yText || label,
    flags,
    x: {offset: false, min: all[0].x - margin, max: all[all.length - 1].x + margin},
    y: {min: 0, max: isCumulative ? 1 : undefined},
  };
}

/** @param {Histogram} histogram */
function chosenView(histogram) {
  return histogram.flags.find((flag) => HISTOGRAM_VIEWS.has(flag)) || 'shares';
}

/** @param {Histogram} histogram */
function histogramFacts(histogram) {
  const {bins} = histogram;
  const total = totalWeight(histogram);
  const [under, over] = [bins[0], bins[bins.length - 1]];
  const percent = (/** @type {number} */ weight) => numberText(100 * weight / total, 3) + '%';
  return [
    histogram.overTime ? `Weighted by time, over ${numberText(total)}` :
                         counted(total, 'observation'),
    `bins of ${numberText(bins[1][1] - bins[1][0])}`,
    under[2] > 0 ? `${percent(under[2])} below ${numberText(under[1], 6)}` : '',
    over[2] > 0 ? `${percent(over[2])} at or above ${numberText(over[0], 6)}` : '',
  ].filter(Boolean).join('; ') + '.';
}

/**
 * @param {HTMLElement} parent
 * @param {Histogram} histogram
 */
function drawHistogram(parent, histogram) {
  if (histogram.bins.length === 0) {
    chartCard(parent, histogram.name).canvas.replaceWith(note(histogram.problem || 'No data.'));
    return;
  }
  const options = [...HISTOGRAM_VIEWS].map(([view, text]) => new Option(text, view));
  const choice = html('select', '', ...options);
  choice.setAttribute('aria-label', 'View');
  choice.value = chosenView(histogram);
  const {figure, canvas} = chartCard(parent, histogram.name, choice);
  figure.append(note(histogramFacts(histogram)));
  let chart = drawPlot(canvas, histogramPlot(histogram, choice.value));
  choice.addEventListener('change', () => {
    if (chart !== null) chart.destroy();
    chart = drawPlot(canvas, histogramPlot(histogram, choice.value));
  });
}
