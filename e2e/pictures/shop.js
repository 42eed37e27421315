// The project in the guide's pictures, and the change that is made to it.
import { LINK_VITE } from '../../test/support/vite-app.js';

const manifest = {
  name: 'shop',
  private: true,
  type: 'module',
  // With `postinstall`, the proposed set-up provides Vite without the network.
  scripts: { dev: 'vite', test: 'node --test', postinstall: LINK_VITE },
};

export const shopFiles = {
  '.gitignore': 'node_modules\n',
  '.npmrc': 'offline=true\nupdate-notifier=false\n',
  'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
  'index.html': `<!doctype html>
<html lang="en">
  <head>
    <meta name="viewport" content="width=device-width" />
    <title>Your cart</title>
    <style>
      body { font: 16px system-ui; margin: 2rem; color: #33261c; background: #fdf9f3; }
      table { width: 100%; border-collapse: collapse; }
      td { padding: 0.8rem 0; border-bottom: 1px solid #e6dccd; }
      td + td { text-align: right; }
      tr:last-child { font-weight: bold; }
    </style>
  </head>
  <body>
    <h1>Your cart</h1>
    <table></table>
    <script type="module" src="/src/main.js"></script>
  </body>
</html>
`,
  'src/main.js': `import { shipping, total } from './cart.js';

const items = [
  { name: 'Coffee beans, 1 kg', cents: 2800 },
  { name: 'Hand grinder', cents: 3400 },
];
const lines = [...items, { name: 'Shipping', cents: shipping(items) }, { name: 'Total', cents: total(items) }];

for (const { name, cents } of lines) {
  const row = document.querySelector('table').insertRow();
  row.insertCell().textContent = name;
  row.insertCell().textContent = \`$\${(cents / 100).toFixed(2)}\`;
}
`,
  'src/cart.js': `const SHIPPING = 490;

export function subtotal(items) {
  return items.reduce((sum, { cents }) => sum + cents, 0);
}

export function shipping(items) {
  return SHIPPING;
}

export function total(items) {
  return subtotal(items) + shipping(items);
}
`,
  'src/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './cart.js';

test('adds shipping to a small order', () => {
  assert.equal(total([{ cents: 1200 }]), 1690);
});
`,
};

export const request = `Free shipping from $50

Orders of $50 or more should ship for free. Add a test.`;

export const changedFiles = {
  'src/cart.js': shopFiles['src/cart.js']
    .replace('490;\n', '490;\nconst FREE_FROM = 5000;\n')
    .replace('return SHIPPING;', 'return subtotal(items) >= FREE_FROM ? 0 : SHIPPING;'),
  'src/cart.test.js': `${shopFiles['src/cart.test.js']}
test('ships an order of $50 for free', () => {
  assert.equal(total([{ cents: 5000 }]), 5000);
});
`,
};
