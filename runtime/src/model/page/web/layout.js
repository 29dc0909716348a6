// Where the flow's boxes and arrows go. A place is the centre of a box.
/* exported BOX, placeNodes, routeEdges, pointOn */

const BOX = {width: 150, height: 54};
const CELL = {width: 240, height: 104};
const COLUMNS = 5;
const MOST_SPREAD = 8;
// Beyond so many pairs of a box and an arrow, arrows do not look for a way around boxes.
const MOST_ROUTING_PAIRS = 20000;

/**
 * Each node's longest way from a source, not counting arrows that close a cycle.
 * @param {number[]} ids
 * @param {FlowEdge[]} edges
 */
function rankNodes(ids, edges) {
  const leaving = groupBy(edges, (edge) => edge.from);
  const entered = new Set(edges.map((edge) => edge.to));
  const seen = new Set();
  /** @type {number[]} */
  const order = [];
  const visit = (/** @type {number} */ id) => {
    if (seen.has(id)) return;
    seen.add(id);
    for (const edge of leaving.get(id) || []) visit(edge.to);
    order.unshift(id);
  };
  ids.filter((id) => !entered.has(id)).concat(ids).forEach(visit);
  const ranks = new Map(ids.map((id) => [id, 0]));
  const done = new Set();
  for (const id of order) {
    done.add(id);
    for (const {to} of leaving.get(id) || []) {
      if (!done.has(to)) ranks.set(to, Math.max(ranks.get(to) || 0, (ranks.get(id) || 0) + 1));
    }
  }
  return ranks;
}

/**
 * The groups of nodes that edges connect, largest first.
 * @param {number[]} ids
 * @param {FlowEdge[]} edges
 */
function connectedGroups(ids, edges) {
  const groups = new Map(ids.map((id) => [id, [id]]));
  for (const edge of edges) {
    const [from, to] = [edge.from, edge.to].map((id) => groups.get(id) || []);
    if (from === to) continue;
    from.push(...to);
    for (const id of to) groups.set(id, from);
  }
  return [...new Set(groups.values())].sort((a, b) => b.length - a.length);
}

/**
 * In columns along the traffic, which turns back at the page's edge. Returns the next free top.
 * @param {number[]} ids  a connected group
 * @param {FlowEdge[]} edges  its own, without loops
 * @param {number} top
 * @param {Map<number, Point>} places  gets the result
 */
function placeInColumns(ids, edges, top, places) {
  const ranks = rankNodes(ids, edges);
  const entering = groupBy(edges, (edge) => edge.to);
  const columns = [...groupBy(ranks.keys(), (id) => ranks.get(id) || 0)]
      .sort(([a], [b]) => a - b).map(([, column]) => column);
  const pull = (/** @type {number} */ id) => {
    const ys = (entering.get(id) || []).flatMap(({from}) => places.get(from) || []).map(({y}) => y);
    return ys.reduce((sum, y) => sum + y, 0) / (ys.length || 1);
  };
  for (let first = 0; first < columns.length; first += COLUMNS) {
    const band = columns.slice(first, first + COLUMNS);
    const rows = Math.max(...band.map((column) => column.length));
    band.forEach((column, i) => {
      const x = CELL.width * (first / COLUMNS % 2 === 0 ? i : COLUMNS - 1 - i);
      column.sort((a, b) => pull(a) - pull(b) || a - b).forEach((id, row) => {
        places.set(id, {x, y: top + CELL.height * (row + (rows - column.length) / 2)});
      });
    });
    top += CELL.height * rows;
  }
  return top;
}

/**
 * How far an author's picture must be stretched to leave room between its boxes.
 * @param {Point[]} points
 */
function spreadFor(points) {
  let spread = 1;
  for (const a of points) {
    for (const b of points) {
      const room = Math.max(Math.abs(a.x - b.x) / CELL.width, Math.abs(a.y - b.y) / CELL.height);
      if (room > 0) spread = Math.max(spread, Math.min(MOST_SPREAD, 1 / room));
    }
  }
  return spread;
}

/**
 * Blocks stand where their author has put them, and all else below those.
 * @param {Flow} flow
 */
function placeNodes({nodes, edges}) {
  const given = nodes.flatMap(
      ({id, x, y}) => typeof x === 'number' && typeof y === 'number' ? [{id, x, y}] : []);
  const spread = spreadFor(given);
  const left = Math.min(...given.map(({x}) => x));
  const places = new Map(given.map(({id, x, y}) => [id, {x: (x - left) * spread, y: y * spread}]));
  let top = given.length === 0 ? 0 : Math.max(...given.map(({y}) => y)) * spread + CELL.height;
  const isFree = (/** @type {number} */ id) => !places.has(id);
  const links = edges.filter(({from, to}) => from !== to && isFree(from) && isFree(to));
  const groups = connectedGroups(nodes.map(({id}) => id).filter(isFree), links);
  for (const group of groups.filter((it) => it.length > 1)) {
    const members = new Set(group);
    top = placeInColumns(group, links.filter(({from}) => members.has(from)), top, places);
  }
  groups.filter((it) => it.length === 1).forEach(([id], i) => {
    places.set(id, {x: CELL.width * (i % COLUMNS), y: top + CELL.height * Math.floor(i / COLUMNS)});
  });
  return places;
}

/**
 * @param {Curve} curve
 * @param {number} t  from 0 to 1
 */
function pointOn([a, b, c, d], t) {
  const s = 1 - t;
  const along = (/** @type {'x' | 'y'} */ k) =>
    s * s * s * a[k] + 3 * s * s * t * b[k] + 3 * s * t * t * c[k] + t * t * t * d[k];
  return {x: along('x'), y: along('y')};
}

/**
 * Where the way from a box's centre towards a point leaves the box.
 * @param {Point} centre
 * @param {Point} towards
 */
function rimPoint(centre, towards) {
  const [dx, dy] = [towards.x - centre.x, towards.y - centre.y];
  const share = Math.min((BOX.width / 2 + 3) / Math.abs(dx), (BOX.height / 2 + 3) / Math.abs(dy));
  return {x: centre.x + dx * share, y: centre.y + dy * share};
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} bend  how far it is pulled to its left
 * @returns {Curve}
 */
function bentCurve(from, to, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const side = bend / Math.hypot(dx, dy);
  const pull = {x: from.x + dx / 2 + dy * side, y: from.y + dy / 2 - dx * side};
  const [start, end] = [rimPoint(from, pull), rimPoint(to, pull)];
  const near = (/** @type {Point} */ {x, y}) =>
    ({x: (x + 2 * pull.x) / 3, y: (y + 2 * pull.y) / 3});
  return [start, near(start), near(end), end];
}

/**
 * @param {Curve} curve
 * @param {Point[]} boxes
 */
function collisions(curve, boxes) {
  let count = 0;
  for (let t = 0.05; t < 1; t += 0.05) {
    const {x, y} = pointOn(curve, t);
    count += boxes.filter((box) => Math.abs(box.x - x) < BOX.width / 2 + 10 &&
                                   Math.abs(box.y - y) < BOX.height / 2 + 10).length;
  }
  return count;
}

/**
 * The curve of each edge: as straight as the boxes and the other edges between its ends allow.
 * @param {FlowEdge[]} edges
 * @param {Map<number, Point>} places
 * @returns {Curve[]}
 */
function routeEdges(edges, places) {
  const obstacles = edges.length * places.size > MOST_ROUTING_PAIRS ? [] : [...places.values()];
  const parallel = groupBy(edges, ({from, to}) => `${from} ${to}`);
  return edges.map((edge) => {
    const [from, to] = [edge.from, edge.to].map((id) => places.get(id) || {x: 0, y: 0});
    const lane = (parallel.get(`${edge.from} ${edge.to}`) || []).indexOf(edge);
    if (from.x === to.x && from.y === to.y) {
      const [y, rise] = [from.y - BOX.height / 2 - 2, 34 + 22 * lane];
      const at = (/** @type {number} */ dx, up = 0) => ({x: from.x + dx, y: y - up});
      return [at(-18), at(-34, rise), at(34, rise), at(18)];
    }
    const isTwoWay = parallel.has(`${edge.to} ${edge.from}`);
    const bends = isTwoWay ? [24, 90, 150, 220] : [0, 50, -50, 100, -100, 150, -150, 220, -220];
    const others = obstacles.filter((box) => box !== from && box !== to);
    return bends.map((bend) => bentCurve(from, to, bend + 44 * lane))
        .map((curve) => ({curve, hits: collisions(curve, others)}))
        .reduce((best, next) => next.hits < best.hits ? next : best).curve;
  });
}
