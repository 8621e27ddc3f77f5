// Elements, numbers and colours. A user's text reaches the page only as a text node.

const report = JSON.parse(document.getElementById('data').textContent);

/** @param {Element} node @param {Object} attributes @param {Array} children */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      node.addEventListener(name.slice(2), value);
    } else {
      node.setAttribute(name, value);
    }
  }
  node.append(...children.flat().filter(child => child !== null));
  return node;
}

/** @param {string} kind A tag, and any classes after dots. @return {HTMLElement} */
function html(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split('.');
  const node = document.createElement(tag || 'div');
  node.classList.add(...classes);
  return fill(node, attributes, children);
}

/** @param {string} tag @return {SVGElement} */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {string[]} headings @param {Array[]} rows @param {function(number): Object} extras */
function table(headings, rows, extras = () => ({})) {
  return html(
      'table', {}, html('tr', {}, headings.map(heading => html('th', {}, heading))),
      rows.map((row, at) => html('tr', extras(at), row.map(cell => html('td', {}, cell)))));
}

/** @param {string} title */
function titled(title, ...children) {
  return html('', {}, html('h3', {}, title), ...children);
}

/** @param {{name: string, colour: string, dashed: ?boolean}[]} entries */
function legend(entries) {
  const swatch = ({colour, dashed}) => dashed ?
      html('i.swatch.dashed', {style: `color: ${colour}`}) :
      html('i.swatch', {style: `background: ${colour}`});
  return html('.legend', {}, entries.map(entry => html('span', {}, swatch(entry), entry.name)));
}

/** Buttons of which one is down. @param {string[]} names @param {function(string)} choose */
function choice(label, names, first, choose) {
  const buttons = names.map(
      name => html(
          'button', {
            'aria-pressed': name === first,
            onclick: event => {
              buttons.forEach(
                  button => button.setAttribute('aria-pressed', button === event.target));
              choose(name);
            }
          },
          name));
  return html(
      'span.choice', {role: 'group', 'aria-label': label}, html('span.faint', {}, label), buttons);
}

/** Shows `describe(x, y, event)` by the pointer; x and y are shares of the element's size. */
function withTip(node, describe) {
  const tip = document.getElementById('tip');
  node.addEventListener('pointermove', event => {
    const text = describe(...sharesAt(node, event), event);
    tip.hidden = !text;
    tip.textContent = text;
    tip.style.left = `${Math.min(event.clientX + 14, window.innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, window.innerHeight - tip.offsetHeight - 4)}px`;
  });
  node.addEventListener('pointerleave', () => tip.toggleAttribute('hidden', true));
  return node;
}

/** @param {Element} node @param {MouseEvent} event @return {number[]} */
function sharesAt(node, event) {
  const box = node.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height].map(
      share => clamp(share, 0, 0.9999));
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const sum = values => values.reduce((total, value) => total + value, 0);
const greatest = values => values.reduce((most, value) => Math.max(most, value), 0);
const range = count => Array.from({length: count}, (_, index) => index);

const countText = count => count.toLocaleString('en');
const shortText = value =>
    value >= 1e6 ? `${shortText(value / 1e6)}M` : countText(Number(value.toPrecision(3)));
const percentText = share => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;

/** @param {string[]} units Each a thousand of the last. */
function scaledText(value, units) {
  const power = clamp(Math.floor(Math.log10(value / 0.9995) / 3), 0, units.length - 1);
  return `${shortText(value / 1000 ** power)} ${units[power]}`;
}
const bytesText = bytes => scaledText(bytes, ['B', 'kB', 'MB', 'GB', 'TB']);
const timeText = ticks =>
    ticks === 0 ? '0' : scaledText(ticks * report.secondsPerTick * 1e9, ['ns', 'µs', 'ms', 's']);

const microsecondsIn = ticks => ticks * report.secondsPerTick * 1e6;
const microsecondsText = time => timeText(time / microsecondsIn(1));

/** Undoes `shares` in page.cpp. @param {string} letters @param {number} step */
function shareIn(letters, step) {
  const alphabet = '0123456789:;ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
  return (alphabet.indexOf(letters[step] || '0') / (alphabet.length - 1)) ** 2;
}

const useColours = {
  computing: '#1f9d63',
  working: '#3f72e0',
  waiting: '#ecd9b0'
};
const limitColours = {
  link: '#e5484d',
  tree: '#c2569e',
  DMA: '#8e5be0',
  receiver: '#e87420',
  computing: useColours.computing,
  messaging: useColours.working,
  latency: '#8794ab'
};
const curveColours =
    ['#3f77e4', '#e8702a', '#2fa373', '#c2569e', '#8e5be0', '#b89a1d', '#22a3bd', '#e5484d'];

const boundColours = ['#8794ab', '#e5484d', '#b89a1d', '#22a3bd'];
const heatStops = ['#2c3a68', '#3a68c4', '#a852be', '#f46854', '#ffe878'];

/** @param {string[]} colours As #rrggbb. @param {number[]} weights */
function mixedColour(colours, weights) {
  const part = at =>
      sum(colours.map((colour, each) => parseInt(colour.slice(at, at + 2), 16) * weights[each]));
  return `rgb(${[1, 3, 5].map(at => Math.round(part(at) / sum(weights)))})`;
}

/** Brighter for a greater share, so that it reads without hue. @param {number} share */
function heatColour(share) {
  const place = clamp(share, 0, 1) * (heatStops.length - 1);
  return mixedColour(heatStops, heatStops.map((_, at) => Math.max(1 - Math.abs(place - at), 0)));
}

/** @param {string} least @param {string} most */
function heatScale(least, most) {
  return [least, html('i', {style: `background: linear-gradient(to right, ${heatStops})`}), most];
}
