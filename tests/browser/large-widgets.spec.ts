import { PROBE_CONTROLS_KEY } from '../../shared/recording/probe-controls';
import { expect, test } from '../support/inspector';
import { page, withTemplate } from '../support/widgets';

const ROWS = 1000;
const TARGET = 7;
const twin = { within: `Order ${TARGET}`, rowName: `Order ${TARGET}`, position: TARGET, twins: ROWS };
const single = { ...twin, position: 0, twins: 1 };

/** Each row's control, with `#` for the row's number, and how the target row's is named. */
const CASES = [
  ['<button>Open</button>', { role: 'button', name: 'Open', ...twin }],
  ['<button>Open #</button>', { role: 'button', name: `Open ${TARGET}`, ...single }],
  [
    '<button><svg width="9" height="9"></svg><span class="on-odd">Un</span>follow</button>',
    { role: 'button', name: 'Unfollow', ...twin, position: (TARGET - 1) / 2, twins: ROWS / 2 },
  ],
  [
    '<label for="f#">Amount</label><input id="f#" name="amount-#">',
    { role: 'textbox', name: 'Amount', ...twin, within: `Order ${TARGET} Amount` },
  ],
  [
    '<label><input type="checkbox" value="#"> Pick #</label>',
    { role: 'checkbox', name: `Pick ${TARGET}`, ...single, within: `Order ${TARGET} Pick ${TARGET}` },
  ],
  ['<div>Open</div>', { role: 'generic', name: 'Open', ...twin }],
];

// Time would depend on the machine's load, so the slow calls are counted. Each read of `labels` walks the page.
const SCRIPT = `
  let calls = {};
  const counted = (name, original) => function (...args) { calls[name]++; return original.apply(this, args); };
  window.getComputedStyle = counted('styles', getComputedStyle);
  Element.prototype.checkVisibility = counted('visibility', Element.prototype.checkVisibility);
  for (const { prototype } of [HTMLButtonElement, HTMLInputElement])
    Object.defineProperty(prototype, 'labels', { get: counted('labels', Object.getOwnPropertyDescriptor(prototype, 'labels').get) });
  window.takeCalls = () => { const taken = calls; calls = { styles: 0, visibility: 0, labels: 0 }; return taken; };
  addEventListener('mouseup', takeCalls, true);
  addEventListener('click', () => (window.clickCalls = takeCalls()), true);
  connect();`;

test('among a thousand controls, a click is named and found again with little work for each', async ({
  inspector,
}) => {
  const style =
    '<style>tr:nth-child(odd) .on-odd { display: none } table { table-layout: fixed; width: 100% }</style>';
  await inspector.show(withTemplate(page(SCRIPT, `${style}<table></table>`)));
  const table = inspector.widget.locator('table');
  const expectLittleWork = ({ labels, styles, visibility }, control) => {
    expect(labels, control).toBe(0);
    expect(styles, control).toBeLessThan(ROWS);
    expect(visibility, control).toBeLessThan(4 * ROWS);
  };
  await inspector.log.getByRole('button', { name: 'User' }).click();

  for (const [index, [control, named]] of CASES.entries()) {
    const row = (number) => `<tr><td>Order ${number}</td><td>${control.replaceAll('#', number)}</td></tr>`;
    const html = Array.from({ length: ROWS }, (_, number) => row(number)).join('');
    await table.evaluate((element, rows) => (element.innerHTML = rows), html);
    const target = table.locator(`tr:nth-child(${TARGET + 1}) :is(button, input, div)`);
    await target.click();
    expectLittleWork(await table.evaluate(() => window.clickCalls), control);
    const { role, name, within, twins } = named;
    await expect(inspector.rows.nth(index + 1)).toContainText(`${role} "${name}" in ${within}`);

    // Without the two rows above it, only its own row's text tells it from its twins.
    const { isFound, isGuess, calls } = await target.evaluate(
      (element, [key, gesture]) => {
        const driver = window[Symbol.for(key)];
        const unknownRow = { ...gesture, within: 'Gone', rowName: 'Gone' };
        const isGuess = driver.aim(unknownRow) === element && driver.isGuess(unknownRow);
        for (const above of [...document.querySelectorAll('tr:nth-child(-n + 2)')]) above.remove();
        window.takeCalls();
        return { isFound: driver.aim(gesture) === element, isGuess, calls: window.takeCalls() };
      },
      [PROBE_CONTROLS_KEY, { action: 'click', ...named }],
    );
    expect({ isFound, isGuess }, `${control}, one of ${twins}`).toEqual({ isFound: true, isGuess: true });
    expectLittleWork(calls, control);
  }
});
