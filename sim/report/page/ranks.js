// The sections on ranks: where their time went, and who sent how much to whom.

const uses = Object.keys(useColours);
const useNames = {
  computing: 'computing',
  working: 'working in a call',
  waiting: 'waiting in a call'
};

/** @param {Object} run @param {number} row */
function ranksText(run, row) {
  const [first, last] =
      [row * run.ranksInARow, Math.min((row + 1) * run.ranksInARow, run.ranks) - 1];
  return first === last ? `rank ${first}` : `ranks ${first} to ${last}`;
}

/** Sums rows that start with the same name. @param {Array[]} rows @return {Array[]} */
function sumsByName(rows) {
  const sums = new Map();
  for (const [name, ...values] of rows) {
    sums.set(name, values.map((value, at) => value + (sums.has(name) ? sums.get(name)[at] : 0)));
  }
  return [...sums].map(([name, values]) => [name, ...values]);
}

/**
 * @param {Object[]} rows @return {Array[]} Name, count, then ticks computing, working and waiting.
 */
function timeByCall(rows) {
  const ranks = sum(rows.map(row => row.ranks));
  const ticks = cycles => cycles / report.cyclesPerTick / ranks;
  const calls = sumsByName(rows.flatMap(row => row.calls))
                    .map(([name, count, cycles,
                           waiting]) => [name, count, 0, ticks(cycles - waiting), ticks(waiting)]);
  return [
    ['(the program itself)', null, sum(rows.map(row => row.totals[0])) / ranks, 0, 0], ...calls
  ].sort((one, other) => sum(other.slice(2)) - sum(one.slice(2)));
}

function callTable(run, rows) {
  const bar = parts => html(
      '.bar', {},
      parts.map((ticks, at) => html('i', {
                  style: `width: ${100 * ticks / run.ticks}%; background: ${useColours[uses[at]]}`
                })));
  return table(
      ['call', 'calls', 'time per rank', 'of the run', ''],
      timeByCall(rows).slice(0, 9).map(
          ([name, count, ...parts]) =>
              [name, count === null ? '' : countText(count), timeText(sum(parts)),
               percentText(sum(parts) / run.ticks), bar(parts)]));
}

function rankDetails(run, rows, title) {
  const protocols =
      sumsByName(rows.flatMap(row => row.protocols))
          .map(([name, messages,
                 bytes]) => [name, name === 'tree' ? '' : countText(messages), countText(bytes)]);
  const queues = ['descriptors', 'FIFO slots', 'posted', 'unexpected'].map((name, at) => {
    const peak = greatest(rows.map(row => row.peaks[at]));
    return [
      name, countText(peak),
      peak > 0 ? ranksText(run, run.rows.indexOf(rows.find(row => row.peaks[at] === peak))) : ''
    ];
  });
  return [
    titled(title, callTable(run, rows)),
    html(
        '.columns.narrow', {}, html('', {}, table(['protocol', 'messages', 'bytes'], protocols)),
        html('', {}, table(['queue', 'peak', 'on'], queues)))
  ];
}

/** A row for each rank and a column for each step. A cell mixes the colours of the three uses. */
function useChart(run, clock, chooseRow) {
  const height = clamp(run.rows.length * 22, 110, 384);
  const canvas = html(
      'canvas.pixels', {width: run.steps, height: run.rows.length, style: `height: ${height}px`});
  const pen = canvas.getContext('2d');
  clock.listen(() => {
    pen.clearRect(0, 0, canvas.width, canvas.height);
    run.rows.forEach((row, y) => range(run.steps).forEach(step => {
      const shares = uses.map(use => shareIn(row[use], step));
      // It fades where the ranks have ended.
      pen.globalAlpha =
          Math.min(sum(shares), 1) * ([null, step].includes(clock.stepOf(run)) ? 1 : 0.45);
      pen.fillStyle = mixedColour(Object.values(useColours), shares);
      pen.fillRect(step, y, 1, 1);
    }));
  });
  canvas.addEventListener(
      'click', event => chooseRow(Math.floor(sharesAt(canvas, event)[1] * run.rows.length)));
  withTip(canvas, (x, y) => {
    const [step, row] = [Math.floor(x * run.steps), Math.floor(y * run.rows.length)];
    return [
      `${ranksText(run, row)} from ${timeText(step * run.stepTicks)}`,
      ...uses.map(use => `${useNames[use]}: ${percentText(shareIn(run.rows[row][use], step))}`)
    ].join('\n');
  });
  return html(
      '', {}, cellChart(canvas, ['rank 0', String(run.ranks - 1)], ['0', timeText(run.ticks)]),
      legend(uses.map(use => ({name: useNames[use], colour: useColours[use]}))));
}

/** @param {Object} run @param {Clock} clock */
function timeCard(run, clock) {
  const details = html('.stack');
  const show = row => {
    const back = html('button', {onclick: () => show(null)}, 'All ranks');
    details.replaceChildren(...row === null ? rankDetails(run, run.rows, 'All ranks') : [
      ...rankDetails(run, [run.rows[row]], `Only ${ranksText(run, row)}`), back
    ]);
  };
  show(null);
  return html('.card', {}, html('.columns', {}, useChart(run, clock, show), details));
}

/** @param {Object} run @param {number} most The bytes at the top of the scale. */
function matrixCard(run, most) {
  const side = Math.ceil(run.ranks / run.ranksInARow);
  const canvas =
      html('canvas.pixels', {width: side, height: side, style: 'background: var(--stage)'});
  const pen = canvas.getContext('2d');
  for (const [cell, bytes] of run.matrix) {
    pen.fillStyle = heatColour(Math.sqrt(bytes / most));
    pen.fillRect(cell % side, Math.floor(cell / side), 1, 1);
  }
  withTip(canvas, (x, y) => {
    const [to, from] = [x, y].map(share => Math.floor(share * side));
    return `from ${ranksText(run, from)}\nto ${ranksText(run, to)}\n${
        bytesText(run.matrix.get(from * side + to) || 0)}`;
  });
  const last = String(run.ranks - 1);
  const pairs = run.pairs.map(
      ([from, to, bytes, packets, here,
        there]) => [`${from} → ${to}`, `${here} → ${there}`, countText(bytes), countText(packets)]);
  const scale = html(
      '.scale', {style: 'position: static; color: inherit; justify-content: center'},
      heatScale('0', bytesText(most)));
  return html(
      '.card', {},
      html(
          '.columns', {},
          html(
              '', {style: 'max-width: 440px'},
              cellChart(canvas, ['from 0', last], ['to 0', scale, last])),
          titled('The heaviest pairs', table(['ranks', 'nodes', 'bytes', 'packets'], pairs))));
}
