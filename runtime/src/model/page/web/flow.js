// The picture of processes, queues, resources and blocks, with the traffic between them.
/* exported showFlow */

const NAME_WIDTH = 20;  // characters
const FLOW_MARGIN = 22;
const TRAFFIC_NOUNS = {jobs: 'job', requests: 'request', starts: 'start'};

/**
 * In one line or two.
 * @param {string} name
 */
function nameLines(name) {
  const letters = [...name];
  if (letters.length <= NAME_WIDTH) return [name];
  const space = letters.lastIndexOf(' ', NAME_WIDTH);
  const cut = space > 0 ? space : NAME_WIDTH;
  const rest = [...letters.slice(cut).join('').trim()];
  const isLong = rest.length > NAME_WIDTH;
  return [letters.slice(0, cut), isLong ? [...rest.slice(0, NAME_WIDTH - 1), '…'] : rest]
      .map((line) => line.join(''));
}

/**
 * @param {FlowNode} node
 * @param {Point} place
 */
function drawNode(node, {x, y}) {
  const lines = nameLines(node.name);
  const kind = [node.kind, node.many ? '(all)' : '', node.note].filter(Boolean).join(' ');
  const {width, height} = BOX;
  return svg(
      'g', {'class': `node ${node.kind}`, 'transform': `translate(${x} ${y})`},
      svg('title', {}, node.name),
      svg('rect', {class: 'box', x: -width / 2, y: -height / 2, width, height, rx: 7}),
      svg('text', {class: 'kind', y: lines.length > 1 ? -13 : -7}, kind),
      ...lines.map((line, i) => svg('text', {y: lines.length > 1 ? 4 + 15 * i : 12}, line)));
}

/**
 * @param {FlowEdge} edge
 * @param {Curve} curve
 * @param {number} busiest
 * @param {boolean} hasRival  whether its weight matters
 */
function drawEdge({traffic, count, weight}, curve, busiest, hasRival) {
  const [start, ...rest] = curve.map(({x, y}) => `${x} ${y}`);
  const {x, y} = pointOn(curve, 0.46);
  const text = count < 1e6 ? numberText(count) : numberText(count / 1e6, 3) + 'M';
  const isWeighted = weight !== null && (hasRival || weight !== 1);
  return svg(
      'g', {class: `edge ${traffic}`},
      svg('title', {}, counted(count, TRAFFIC_NOUNS[traffic])),
      svg('path', {'d': `M${start} C${rest.join(' ')}`, 'marker-end': 'url(#arrow)',
                   'stroke-width': 1 + 2 * Math.sqrt(count / busiest)}),
      svg('text', {x, y}, isWeighted ? `${text} (${numberText(weight)})` : text));
}

/**
 * At most at its own size, and scrolled rather than shrunk beyond reading.
 * @param {Point[]} places
 * @param {Curve[]} curves
 */
function flowCanvas(places, curves) {
  const extent = (/** @type {'x' | 'y'} */ axis, /** @type {number} */ boxSize) => {
    const all = [
      ...places.flatMap((place) => [place[axis] - boxSize / 2, place[axis] + boxSize / 2]),
      ...curves.map((curve) => pointOn(curve, 0.5)[axis])];
    return [Math.min(...all) - FLOW_MARGIN, Math.max(...all) - Math.min(...all) + 2 * FLOW_MARGIN];
  };
  const [left, width] = extent('x', BOX.width);
  const [top, height] = extent('y', BOX.height);
  const arrow = svg(
      'marker', {id: 'arrow', viewBox: '0 0 10 10', refX: 8, refY: 5, markerWidth: 10,
                 markerHeight: 10, markerUnits: 'userSpaceOnUse', orient: 'auto'},
      svg('path', {d: 'M0 0L10 5L0 10z'}));
  return svg('svg', {viewBox: `${left} ${top} ${width} ${height}`,
                     style: `max-width: ${width}px; min-width: ${Math.min(width / 2, 4000)}px`},
             arrow);
}

/**
 * @param {Flow} flow
 * @param {string} whichRun
 */
function showFlow(flow, whichRun) {
  if (flow.nodes.length === 0) return;
  const hasWeights = flow.edges.some((edge) => edge.weight !== null);
  const hasStarts = flow.edges.some((edge) => edge.traffic === 'starts');
  const lead = ['Arrows count jobs and requests for resources over the whole run.',
                hasStarts ? 'Dashed ones count the processes started.' : '',
                hasWeights ? 'Weights are in brackets.' : '', whichRun];
  const parent = section('flow', 'Flow', lead.filter(Boolean).join(' '));
  const places = placeNodes(flow);
  const curves = routeEdges(flow.edges, places);
  const busiest = Math.max(1, ...flow.edges.map((edge) => edge.count));
  const waysOut = groupBy(flow.edges, (edge) => edge.from);
  const boxes = flow.nodes.map((node) => drawNode(node, places.get(node.id) || {x: 0, y: 0}));
  const picture = flowCanvas([...places.values()], curves);
  picture.append(
      ...flow.edges.map((edge, i) => drawEdge(edge, curves[i], busiest,
                                              (waysOut.get(edge.from) || []).length > 1)),
      ...boxes);
  const figure = parent.appendChild(html('figure', 'flow', html('div', 'scroller', picture)));
  if (flow.replayEnd > 0) figure.append(player(flow, new Stage(flow, picture, boxes, curves)));
  leftOutNote(parent, flow.edgesLeftOut, 'arrow');
}
