// Line charts and histograms, drawn at the width that they are given.

/** Maps values to pixels, with round marks. @param {number[]} values @param {boolean} log */
function axisFor(values, log, start, end, base = 10) {
  const shown = log ? values.filter(value => value > 0) : values;
  const most = greatest(shown) || 1;
  if (!log) {
    const decade = 10 ** Math.floor(Math.log10(most / 5));
    const step = decade * [1, 2, 5, 10].find(times => most / (times * decade) <= 6);
    const marks = range(Math.ceil(most / step - 1e-9) + 1).map(index => index * step);
    return {marks, at: value => start + (end - start) * value / greatest(marks)};
  }
  const power = value => Math.log(value) / Math.log(base);
  const low = Math.floor(power(Math.min(...shown, most)) + 1e-9);
  const high = Math.max(Math.ceil(power(most) - 1e-9), low + 1);
  const stride = Math.ceil((high - low) / 7);
  const between = base === 10 && high - low < 3 ? [1, 2, 5] : [1];
  const marks = range(Math.floor((high - low) / stride) + 1)
                    .flatMap(index => between.map(times => times * base ** (low + index * stride)))
                    .filter(mark => mark <= base ** high);
  return {marks, at: value => start + (end - start) * (power(value) - low) / (high - low)};
}

/** @param {number} bytes */
function powerOfTwoText(bytes) {
  const power = clamp(Math.floor(Math.log2(bytes) / 10), 0, 3);
  return shortText(bytes / 1024 ** power) + ['', 'K', 'M', 'G'][power];
}

/** An element that calls `draw(width)` for its content whenever its width changes. */
function fitted(height, draw) {
  const box = html('', {style: `height: ${height}px`});
  new ResizeObserver(() => box.replaceChildren(draw(box.clientWidth))).observe(box);
  return box;
}

/** Bounds go last, and have colours of their own. @param {Object} chart @return {Object[]} */
function colouredCurves({curves, logX, logY}) {
  const fits = ([x, y]) => (!logX || x > 0) && (!logY || y > 0);
  const painted = (dashed, colours) => {
    const chosen = curves.filter(curve => Boolean(curve.bound) === dashed);
    return chosen.map((curve, at) => {
      const colour = colours[at % colours.length];
      return {...curve, dashed, colour, points: curve.points.filter(fits)};
    });
  };
  return [...painted(false, curveColours), ...painted(true, boundColours)];
}

/** @param {string} anchor */
function caption(x, y, anchor, text) {
  return svg('text', {x, y, 'text-anchor': anchor}, text);
}

/** @param {Object} chart @param {Object[]} curves @return {SVGElement} */
function drawCurves(chart, curves, width, height) {
  const {xText = chart.logX ? powerOfTwoText : shortText, yText = shortText} = chart;
  const [left, right] = [56, width - 26];
  const [top, bottom] = [chart.yLabel ? 26 : 8, height - (chart.xLabel ? 40 : 22)];
  const points = curves.flatMap(curve => curve.points);
  const xs = [...points.map(([x]) => x), ...curves.map(curve => curve.upright || 0)];
  const across = axisFor(xs, chart.logX, left, right, 2);
  const up = axisFor(points.map(([, y]) => y), chart.logY, bottom, top);

  const picture = svg('svg', {height, role: 'img', 'aria-label': chart.title || curves[0].name});
  picture.append(caption(0, 12, 'start', chart.yLabel === chart.title ? '' : chart.yLabel));
  picture.append(caption((left + right) / 2, height - 4, 'middle', chart.xLabel || ''));
  for (const mark of up.marks) {
    const y = up.at(mark);
    picture.append(svg('line', {class: 'grid', x1: left, x2: right, y1: y, y2: y}));
    picture.append(caption(left - 6, y + 4, 'end', yText(mark)));
  }
  for (const mark of across.marks) {
    picture.append(caption(across.at(mark), bottom + 16, 'middle', xText(mark)));
  }
  for (const {bound, colour, upright, points: values} of curves) {
    const path = upright ? [top, bottom].map(y => [across.at(upright), y]) :
                           values.map(([x, y]) => [across.at(x), up.at(y)]);
    const kind = bound ? 'curve bound' : 'curve';
    picture.append(svg('polyline', {class: kind, stroke: colour, points: path.join(' ')}));
    if (!bound && !chart.plain) {
      picture.append(...path.map(([cx, cy]) => svg('circle', {cx, cy, r: 3, fill: colour})));
    }
  }

  const measured = curves.filter(curve => !curve.bound && curve.points.length > 0);
  return withTip(picture, share => {
    const distance = ([x]) => Math.abs(across.at(x) - share * width);
    const nearer = (one, other) => distance(other) < distance(one) ? other : one;
    const lines = measured.map(curve => {
      const [x, y] = curve.points.reduce(nearer);
      return `${curve.name}: ${yText(y)} at ${xText(x)}`;
    });
    return lines.join('\n');
  });
}

/** @param {Object} chart As report/chart.hpp has it. @param {number} height */
function lineChart(chart, height) {
  const curves = colouredCurves(chart);
  const picture = fitted(height, width => drawCurves(chart, curves, width, height));
  return html('', {}, picture, legend(curves));
}

/** @param {Object} run @param {Object<string, function(number): ?number>} values By step. */
function chartOverTime(run, values, yText, height) {
  const middleOf = step => microsecondsIn(Math.min((step + 0.5) * run.stepTicks, run.ticks));
  const curves =
      Object.entries(values).map(([name, valueAt]) => ({
                                   name,
                                   points: range(run.steps)
                                               .map(step => [middleOf(step), valueAt(step)])
                                               .filter(([, y]) => !Number.isNaN(y))
                                 }));
  return lineChart({curves, yText, xText: microsecondsText, plain: true}, height);
}

/** @param {{sum: number, bins: number[][]}} histogram Of ticks. */
function histogramChart({sum: ticks, bins}) {
  const count = sum(bins.map(bin => bin[2]));
  if (count === 0) {
    return html('p.faint', {}, 'None.');
  }
  let seen = 0;
  const [, tail] = bins.find(bin => (seen += bin[2]) >= 0.99 * count);
  // Shifted by one, so that a time of 0 has a place on a scale of ratios.
  const [low, high] =
      [Math.log(bins[0][0] + 1) - 0.3, Math.log(bins[bins.length - 1][1] + 2) + 0.3];
  const place = time => (Math.log(time + 1) - low) / (high - low);
  const tallest = greatest(bins.map(bin => bin[2]));
  const bars = bins.map(([least, most, many]) => {
    const height = Math.max(90 * many / tallest, 1.5);
    return svg('rect', {
      x: `${100 * place(least)}%`,
      width: `${92 * (place(most + 1) - place(least))}%`,
      y: 92 - height,
      height,
      fill: curveColours[0]
    });
  });
  const [shortest, longest] = [bins[0][0], bins[bins.length - 1][1]];
  const ends = [
    caption(`${100 * place(shortest)}%`, 108, 'start', timeText(shortest)),
    caption(`${100 * place(longest + 1)}%`, 108, 'end', timeText(longest))
  ];
  const picture =
      svg('svg', {height: 112, role: 'img'},
          svg('line', {class: 'grid', x2: '100%', y1: 92.5, y2: 92.5}), bars,
          ends.slice(0, bins.length));
  withTip(picture, share => {
    const bin = bins.find(([least, most]) => share >= place(least) && share < place(most + 1));
    return bin ? `${timeText(bin[0])} to ${timeText(bin[1])}: ${countText(bin[2])}` : '';
  });
  return html(
      '', {}, picture,
      html('p.faint', {}, `Mean ${timeText(ticks / count)}; 99% within ${timeText(tail)}`));
}

/** A canvas of cells, with labels at the ends of its sides. */
function cellChart(canvas, down, across) {
  const labels = (kind, texts) => html(kind, {}, texts.map(text => html('span', {}, text)));
  return html('.axes', {}, labels('.down', down), canvas, labels('.across', across));
}
