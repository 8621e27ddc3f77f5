// The section on links: the torus, its controls, the busiest links and one link in detail.

const channelNames = ['adaptive A', 'adaptive B', 'escape', 'priority'];

/** Undoes `links` in page.cpp. */
function linkIn(
    run, [id, way, busy, stalled, busyTicks, stalledTicks, retries, slowdown, bytes, channels]) {
  const node = coordinatesOf(run, id);
  const axis = way >> 1;
  const shareOf = (letters, ticks) => step =>
      step === null ? Math.min(ticks / (run.ticks + 1), 1) : shareIn(letters, step);
  return {
    node,
    retries,
    slowdown,
    bytes,
    channels,
    name: `${node} ${'+-'[way & 1]}${'xyz'[axis]}`,
    tip: node.map((place, each) => place + (each === axis ? 0.46 - 0.92 * (way & 1) : 0)),
    load: shareOf(busy, busyTicks),
    stalls: shareOf(stalled, stalledTicks)
  };
}

class LinkSection {
  /** @param {Object[]} runs @param {Clock} clock */
  constructor(runs, clock) {
    this.runs = runs;
    this.clock = clock;
    this.camera = new Camera();
    this.measure = 'load';
    this.views = runs.map(run => ({
                            run,
                            picture: new TorusPicture(run, this.camera),
                            chosen: null,
                            scale: html('.scale'),
                            list: html(''),
                            detail: html('')
                          }));
    this.views.forEach(view => this.choose(view, this.ranked(view.run)[0]));
    this.peaks = new Map();
    this.slider = html('input', {
      id: 'slice',
      type: 'range',
      min: 0,
      'aria-label': 'Slice',
      oninput: () => this.slice(this.camera.sliceAxis, this.slider.valueAsNumber)
    });
    this.sliceText = html('output');
  }

  valueOf(run) {
    const step = this.clock.stepOf(run);
    return this.measure === 'retries' ? link => link.retries : link => link[this.measure](step);
  }

  ranked(run) {
    const valueOf = this.valueOf(run);
    return run.links.map(link => [valueOf(link), link])
        .sort((one, other) => other[0] - one[0])
        .slice(0, 8)
        .map(([, link]) => link);
  }

  /** The top of the scale. It is the same for every run, and for every position of the slider. */
  peak() {
    const whole = this.clock.step === null;
    const key = `${this.measure} ${whole}`;
    if (!this.peaks.has(key)) {
      const mostOf = run => greatest(run.links.map(
          link => this.measure === 'retries' ?
              link.retries :
              greatest((whole ? [null] : range(run.steps)).map(link[this.measure]))));
      this.peaks.set(key, greatest(this.runs.map(mostOf)) || 1);
    }
    return this.peaks.get(key);
  }

  draw() {
    const peak = this.peak();
    for (const {run, picture, chosen, scale} of this.views) {
      const valueOf = this.valueOf(run);
      picture.draw(link => valueOf(link) / peak, chosen);
      scale.replaceChildren(...heatScale(
          '0',
          this.measure === 'retries' ? `${countText(peak)} retries` :
                                       `${percentText(peak)} of the time`));
    }
  }

  list(view) {
    const step = this.clock.stepOf(view.run);
    const links = this.ranked(view.run);
    const pick = link => {
      this.choose(view, link);
      this.slice(this.camera.sliceAxis, link.node[this.camera.sliceAxis]);
    };
    const rows = links.map(
        link =>
            [link.name, percentText(link.load(step)), percentText(link.stalls(step)),
             bytesText(link.bytes), countText(link.retries)]);
    view.list.replaceChildren(
        links.length === 0 ?
            html('p.faint', {}, 'No packet crossed the torus.') :
            titled(
                `Links with the most ${this.measure}`,
                table(
                    ['link', 'busy', 'stalled', 'data in all', 'retries in all'], rows,
                    at => ({
                      tabindex: 0,
                      class: links[at] === view.chosen ? 'chosen' : '',
                      onclick: () => pick(links[at]),
                      onkeydown: event => event.key === 'Enter' && pick(links[at])
                    }))));
  }

  choose(view, link) {
    if (!link) {
      return;
    }
    view.chosen = link;
    const [packets, bytes, stalls] = link.channels || [[], [], []];
    const rows = packets
                     .map(
                         (count, at) =>
                             [channelNames[at], countText(count), countText(bytes[at]),
                              timeText(stalls[at])])
                     .filter((_, at) => packets[at] + stalls[at] > 0);
    view.detail.replaceChildren(titled(
        `Link ${link.name}${link.slowdown > 1 ? `, at 1/${link.slowdown} of the full rate` : ''}`,
        chartOverTime(
            view.run, {busy: link.load, 'stalled for tokens': link.stalls}, percentText, 120),
        rows.length > 0 ? table(['channel', 'packets', 'bytes', 'stalled'], rows) : null));
    this.list(view);
  }

  /** @param {?number} axis @param {number} at */
  slice(axis, at) {
    this.slider.hidden = axis === null;
    this.slider.max = greatest(this.runs.map(run => run.size[axis] || 1)) - 1;
    this.slider.value = this.camera.sliceAt = at || 0;
    this.sliceText.textContent = axis === null ? '' : `${axisNames[axis]} = ${at}`;
    this.draw();
  }

  /** Through the chosen link. @param {?number} axis */
  sliceAcross(axis) {
    const {chosen} = this.views[0];
    this.camera.face(axis);
    this.slice(axis, chosen ? chosen.node[axis] : 0);
  }

  steer(view) {
    const {canvas} = view.picture;
    let dragged = 0;
    const move = change => {
      change();
      this.draw();
    };
    fill(
        canvas, {
          onpointerdown: () => (dragged = 0),
          onpointermove: event => {
            if (event.buttons !== 0) {
              dragged += Math.hypot(event.movementX, event.movementY);
              move(() => this.camera.turn(event.movementX, event.movementY));
            }
          },
          onclick: event =>
              dragged < 4 && move(() => this.choose(view, view.picture.linkAt(event))),
          onkeydown: event => {
            const turn = {
              ArrowLeft: [-12, 0],
              ArrowRight: [12, 0],
              ArrowUp: [0, -12],
              ArrowDown: [0, 12]
            }[event.key];
            if (turn) {
              event.preventDefault();
              move(() => this.camera.turn(...turn));
            }
          }
        },
        []);
    new ResizeObserver(() => this.draw()).observe(canvas);
    return withTip(canvas, (x, y, event) => {
      const link = event.buttons === 0 && view.picture.linkAt(event);
      const step = this.clock.stepOf(view.run);
      return link ? `${link.name}\nbusy ${percentText(link.load(step))}, stalled ${
                        percentText(link.stalls(step))}` :
                    '';
    });
  }

  controls(firstAxis) {
    const zoom = (label, factor) => html(
        'button', {
          'aria-label': `Zoom ${label}`,
          onclick: () => {
            this.camera.zoom *= factor;
            this.draw();
          }
        },
        label);
    return html(
        '.controls', {},
        choice(
            'Colour by', ['load', 'stalls', 'retries'], this.measure,
            measure => {
              this.measure = measure;
              this.refresh();
            }),
        choice(
            'Slice', ['none', ...axisNames], axisNames[firstAxis] || 'none',
            name => this.sliceAcross(name === 'none' ? null : axisNames.indexOf(name))),
        this.slider, this.sliceText,
        html(
            'span.choice', {}, html('span.faint', {}, 'Zoom'), zoom('out', 0.8), zoom('in', 1.25)));
  }

  refresh() {
    this.views.forEach(view => this.list(view));
    this.draw();
  }

  element() {
    const firstAxis = this.views.some(view => view.picture.nodes.length > 1024) ? 2 : null;
    const cards = this.views.map(
        view => html(
            '.card', {},
            html(
                '.columns', {}, html('.stage', {}, this.steer(view), view.scale),
                html('.stack', {}, view.list, view.detail))));
    this.sliceAcross(firstAxis);
    this.clock.listen(() => this.refresh());
    return section(
        'links', 'Links',
        'Drag to turn, and click a link. Each half of a cable shows what leaves its node.', cards,
        this.controls(firstAxis));
  }
}
