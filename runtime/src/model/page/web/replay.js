// Plays the first stretch of the run on the flow's picture.
/* exported Stage, player, isReplaying */

const MOVES_PER_SECOND = 4;
const LEAST_REPLAY_SECONDS = 10;
// A move takes no time in the model. On the page its dot sets out then, and travels for so long.
const TRAVEL_SECONDS = 0.7;
const MOST_TOKENS = 300;
const SPEEDS = [0.25, 1, 4, 16, 64];

let isReplaying = false;

/**
 * @param {'waiting' | 'busy'} kind
 * @param {number} count
 */
function badge(kind, count) {
  const text = `${numberText(count)} ${kind}`;
  const width = 12 + 6 * text.length;
  const x = kind === 'waiting' ? 6 - BOX.width / 2 : BOX.width / 2 - 6 - width;
  return svg('g', {class: `badge ${kind}`, transform: `translate(${x} ${BOX.height / 2 - 5})`},
             svg('rect', {width, height: 17, rx: 8.5}), svg('text', {x: width / 2, y: 12.5}, text));
}

class Stage {
  /**
   * @param {Flow} flow
   * @param {SVGElement} picture
   * @param {SVGElement[]} boxes  one for each node
   * @param {Curve[]} curves
   */
  constructor(flow, picture, boxes, curves) {
    this.moves = flow.moves;
    this.curves = curves;
    this.tokens = picture.appendChild(svg('g', {}));
    const changes = groupBy(flow.changes, ([, node]) => node);
    this.nodes = flow.nodes.map(({id, kind}, i) => ({
      changes: changes.get(id) || [],
      // A Queue block counts all its jobs as busy, but serves only one.
      servers: kind === 'queue' ? 1 : Infinity,
      badges: boxes[i].appendChild(svg('g', {})),
      shown: '',
    }));
  }

  /**
   * @param {number} time
   * @param {number} travel  the model's time that a dot is under way
   */
  show(time, travel) {
    for (const node of this.nodes) {
      const past = node.changes.filter(([at]) => at <= time);
      const inside = past.reduce((sum, change) => sum + change[3], 0);
      const busy = Math.min(inside, node.servers);
      const waiting = past.reduce((sum, change) => sum + change[2], inside - busy);
      if (node.shown === `${waiting} ${busy}`) continue;
      node.shown = `${waiting} ${busy}`;
      node.badges.replaceChildren(...(waiting > 0 ? [badge('waiting', waiting)] : []),
                                  ...(busy > 0 ? [badge('busy', busy)] : []));
    }
    const underWay = this.moves.filter(([at]) => at < time && time < at + travel);
    this.tokens.replaceChildren(...underWay.slice(-MOST_TOKENS).map(([at, edge]) => {
      const {x, y} = pointOn(this.curves[edge], (time - at) / travel);
      return svg('circle', {class: 'token', cx: x, cy: y, r: 6});
    }));
  }
}

/**
 * @param {Flow} flow
 * @param {Stage} stage
 */
function player({moves, changes, replayEnd}, stage) {
  const seconds = Math.max(moves.length, changes.length / 4) / MOVES_PER_SECOND;
  const usualRate = replayEnd / Math.max(seconds, LEAST_REPLAY_SECONDS);
  const button = html('button', '', 'Play');
  const speed = html('select', '', ...SPEEDS.map((it) => new Option(`${it}×`, String(it))));
  speed.value = '1';
  speed.setAttribute('aria-label', 'Speed');
  const slider = Object.assign(
      html('input', ''), {type: 'range', step: 'any', max: String(replayEnd), value: '0'});
  slider.setAttribute('aria-label', 'Time');
  const clock = html('output', '');
  let time = 0;
  let frame = 0;

  const rate = () => usualRate * Number(speed.value);
  const show = () => {
    const decimals = Math.min(decimalsFor(usualRate, 2), 12);
    slider.value = String(time);
    clock.value = `Time ${withDecimals(time, decimals, decimals)} of ${numberText(replayEnd)}`;
    stage.show(time, rate() * TRAVEL_SECONDS);
  };
  const setPlaying = (/** @type {boolean} */ isPlaying) => {
    isReplaying = isPlaying;
    button.textContent = isPlaying ? 'Pause' : 'Play';
    cancelAnimationFrame(frame);
    if (isPlaying) frame = requestAnimationFrame((now) => advance(now, now));
  };
  const advance = (/** @type {number} */ before, /** @type {number} */ now) => {
    time = Math.min(replayEnd, time + rate() * (now - before) / 1000);
    show();
    frame = requestAnimationFrame((next) => advance(now, next));
    if (time === replayEnd) setPlaying(false);
  };
  button.addEventListener('click', () => {
    if (time === replayEnd) time = 0;
    setPlaying(!isReplaying);
  });
  slider.addEventListener('input', () => {
    time = Math.min(replayEnd, Number(slider.value));
    show();
  });
  show();
  return html('div', 'player', button, speed, slider, clock);
}
