// Puts the page together.

/** @param {string} id @param {string} title @param {string} hint @param {Element[]} cards */
function section(id, title, hint, cards, controls = null) {
  return html(
      'section', {id}, html('h2', {}, title, html('small', {}, hint)), controls,
      html('.runs', {}, cards));
}

function verdictCard(run, named) {
  const facts = [
    ['simulated time', timeText(run.ticks)], [run.wraps ? 'torus' : 'mesh', run.size.join('×')],
    [`ranks, ${run.mode}`, countText(run.ranks)],
    ['sent', bytesText(sum([...run.matrix.values()]))], ['retries', countText(run.retries)]
  ];
  const colour = run.status === 0 ? limitColours[run.limit] || 'var(--rule)' : '#e5484d';
  return html(
      '.card.verdict', {style: `--limit: ${colour}`},
      html('code.faint', {}, named ? `${run.file}: ` : '', run.program.join(' ')),
      html('p.sentence', {}, run.sentence),
      run.complaints.length > 1 ? html('pre', {}, run.complaints.slice(1).join('\n')) : null,
      run.details.map(detail => html('p', {}, detail)),
      html(
          'dl.facts', {},
          facts.map(([name, value]) => html('', {}, html('dt', {}, name), html('dd', {}, value)))));
}

function latencyCard(run) {
  const {transfer, dma, network, hop, delivered, deliveredTicks} = run.latency;
  return html(
      '.card.stack', {},
      html(
          '.columns.narrow', {},
          titled('A transfer, from doorbell to delivery', histogramChart(transfer)),
          titled('Until its first packet is in the router', histogramChart(dma)),
          titled('A packet, across the network', histogramChart(network)),
          titled('Its wait at each hop', histogramChart(hop))),
      chartOverTime(
          run, {
            'mean time of a packet in the network': step =>
                microsecondsIn(deliveredTicks[step] / delivered[step])
          },
          microsecondsText, 150));
}

function differenceCard(runs) {
  const meanOf = ({sum: ticks, bins}) => ticks / sum(bins.map(bin => bin[2])) || 0;
  const calls = runs.map(
      run => new Map(timeByCall(run.rows).map(([name, , ...parts]) => [name, sum(parts)])));
  const change = name => Math.abs((calls[1].get(name) || 0) - (calls[0].get(name) || 0));
  const changed = [...new Set(calls.flatMap(times => [...times.keys()]))].sort(
      (one, other) => change(other) - change(one));
  const measures = [
    ['simulated time', timeText, run => run.ticks],
    [
      'the busiest link was busy for', timeText,
      run => run.ticks * greatest(run.links.map(link => link.load(null)))
    ],
    ['beats on all links', countText, run => run.linkBeats],
    ['mean time of a packet in the network', timeText, run => meanOf(run.latency.network)],
    ...changed.slice(0, 3).map(
        name => [`time per rank in ${name}`, timeText, (_, at) => calls[at].get(name) || 0])
  ];
  return table(
      ['', ...runs.map(run => run.file), 'ratio'], measures.map(([name, text, measure]) => {
        const [first, second] = runs.map(measure);
        return [name, text(first), text(second), first > 0 ? `${shortText(second / first)}×` : ''];
      }));
}

/** @param {Object[]} runs @return {Element[]} */
function pageOfRuns(runs) {
  for (const run of runs) {
    run.links = run.links.map(row => linkIn(run, row));
    run.matrix =
        new Map(range(run.matrix.length / 2).map(at => run.matrix.slice(2 * at, 2 * at + 2)));
  }
  const heaviest = greatest(runs.map(run => greatest([...run.matrix.values()])));
  const verdicts = html('.runs', {}, runs.map(run => verdictCard(run, runs.length > 1)));
  const matrices = section(
      'matrix', 'Traffic', 'Bytes from rank to rank in the whole run, with their envelopes.',
      runs.map(run => matrixCard(run, heaviest || 1)));
  const counted = runs.filter(run => run.rows.length > 0);
  const comparison = runs.length < 2 ?
      [] :
      [html(
          '.card', {id: 'comparison'}, html('p.sentence', {}, report.remarks),
          counted.length === 2 ? differenceCard(runs) : null)];
  if (counted.length === 0) {
    return [...comparison, verdicts, matrices];
  }
  const clock = new Clock(counted);
  return [
    ...comparison, verdicts, clock.panel(), new LinkSection(counted, clock).element(),
    section(
        'ranks', 'Where the time went', 'Click a rank for its own figures.',
        counted.map(run => timeCard(run, clock))),
    matrices, section('latency', 'Latency', '', counted.map(latencyCard))
  ];
}

/** @return {Element[]} */
function pageOfCharts() {
  const cards =
      report.charts.map(chart => html('.card', {}, titled(chart.title, lineChart(chart, 380))));
  const remarks = report.remarks.length > 0 ?
      [html(
          '.card.verdict', {style: 'margin-bottom: 12px'},
          report.remarks.map(remark => html('p', {}, remark)))] :
      [];
  return [...remarks, html('.columns', {style: '--least: 520px; gap: 12px'}, cards)];
}

document.title = `${report.files.join(', ')} - Toroid report`;
document.querySelector('main').append(
    html(
        'header', {}, html('h1', {}, 'Toroid report'),
        html('span.faint', {}, `${report.files.join(', ')} · Toroid's figures are simulated`)),
    ...report.runs.length > 0 ? pageOfRuns(report.runs) : pageOfCharts());
