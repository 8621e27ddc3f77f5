// The slider that chooses a moment, and the ribbons that show what the limit was at each.

class Clock {
  /** @param {Object[]} runs They share one axis of time. */
  constructor(runs) {
    this.runs = runs;
    this.longest = runs.reduce((best, run) => run.ticks > best.ticks ? run : best);
    /** @type {?number} The step of the longest run, or null for the whole. */
    this.step = null;
    this.listeners = [];
    this.timer = null;
  }

  /** Calls it now, and at each change. @param {function()} listener */
  listen(listener) {
    this.listeners.push(listener);
    listener();
  }

  /** @return {?number} It is past the run's last step if that run has ended. */
  stepOf(run) {
    return this.step === null ? null :
                                Math.floor(this.step * this.longest.stepTicks / run.stepTicks);
  }

  /** @param {?number} step */
  show(step) {
    this.step = step;
    this.listeners.forEach(listener => listener());
  }

  /** The user's own choice stops the playing. @param {?number} step */
  choose(step) {
    clearInterval(this.timer);
    this.timer = null;
    this.show(step);
  }

  playOrPause() {
    if (this.timer !== null) {
      this.choose(this.step);
      return;
    }
    const next = () => this.step === null ? 0 : this.step + 1;
    const advance = () => next() < this.longest.steps ? this.show(next()) : this.choose(null);
    this.timer = setInterval(advance, 180);
    this.show(next() % this.longest.steps);
  }

  ribbon(run) {
    const span = this.longest.steps * this.longest.stepTicks;
    const cells = run.limits.map(
        limit => html('span', {
          style: `width: ${100 * run.periodTicks / span}%; background: ${limitColours[limit]}`
        }));
    const ribbon = html(
        '.ribbon', {
          onclick: event => this.choose(Math.floor(sharesAt(ribbon, event)[0] * this.longest.steps))
        },
        cells);
    this.listen(() => cells.forEach((cell, period) => {
      const step = Math.floor(period * run.periodTicks / run.stepTicks);
      cell.classList.toggle('dim', this.step !== null && step !== this.stepOf(run));
    }));
    return withTip(ribbon, share => {
      const limit = run.limits[Math.floor(share * span / run.periodTicks)];
      return `${run.file} at ${timeText(share * span)}: ${limit || 'ended'}`;
    });
  }

  panel() {
    const {steps, stepTicks, ticks} = this.longest;
    const play = html('button', {id: 'play', onclick: () => this.playOrPause()});
    const whole = html('button', {id: 'whole', onclick: () => this.choose(null)}, 'Whole run');
    const slider = html('input', {
      id: 'time',
      type: 'range',
      min: 0,
      max: steps - 1,
      'aria-label': 'Time',
      oninput: () => this.choose(slider.valueAsNumber)
    });
    const span = html('output', {id: 'span'});
    this.listen(() => {
      const [first, last] = this.step === null ? [0, steps] : [this.step, this.step + 1];
      play.textContent = this.timer === null ? 'Play' : 'Pause';
      whole.setAttribute('aria-pressed', this.step === null);
      slider.value = first;
      span.textContent =
          `${timeText(first * stepTicks)} to ${timeText(Math.min(last * stepTicks, ticks))}`;
    });
    const limits = Object.keys(limitColours)
                       .filter(limit => this.runs.some(run => run.limits.includes(limit)));
    const key = legend(limits.map(name => ({name, colour: limitColours[name]})));
    key.prepend('Limited by');
    return html(
        '.card.clock', {}, html('.controls', {}, play, whole, span, key),
        this.runs.map(run => this.ribbon(run)), slider);
  }
}
