// Added to the end of a report's page: works its controls, and writes down what it sees.
'use strict';
(async () => {
  const errors = [];
  window.addEventListener('error', event => errors.push(event.message));
  const all = selector => [...document.querySelectorAll(selector)];
  const settle = () => new Promise(resolve => setTimeout(resolve, 200));
  const press = name => all('button').find(button => button.textContent === name).click();
  await settle();

  const seen = all('code, .sentence, .legend').map(node => node.textContent);
  seen.push(
      `images: ${all('img').length}`, `bounds: ${all('.curve.bound').length}`,
      `curves: ${all('.curve:not(.bound)').length}`);

  const [torus] = all('.stage canvas');
  if (torus) {
    seen.push(`busiest: ${all('#links td')[0].textContent}`);
    const controls = {
      turn: () => torus.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft'})),
      time: () => Object.assign(all('#time')[0], {value: 9}).dispatchEvent(new Event('input')),
      slice: () => press('Y'),
      measure: () => press('retries'),
      zoom: () => press('in')
    };
    const changed = [];
    for (const [name, work] of Object.entries(controls)) {
      const before = torus.toDataURL();
      work();
      await settle();
      changed.push(torus.toDataURL() === before ? '' : name);
    }
    seen.push(`controls that changed the torus: ${changed.join(' ')}`);
  }
  document.body.textContent =
      ['', 'SEEN', ...seen, `errors: ${errors.length}`, ...errors, 'END', ''].join('\n');
})();
