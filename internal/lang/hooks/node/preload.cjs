// Node loads this before every program. It picks the hook for the test runner that the program is.
const fs = require('fs');
const path = require('path');

const listener = process.env.MAKEGOOD_LISTENER;
if (listener && fs.realpathSync(listener) === path.dirname(__dirname) && require('worker_threads').isMainThread) {
  // A package script may replace NODE_OPTIONS, so the shim that mends them goes back on PATH.
  const shim = path.join(listener, 'node-bin') + ':';
  if (process.env.PATH && !process.env.PATH.includes(shim)) process.env.PATH = shim + process.env.PATH;

  const main = fs.existsSync(process.argv[1] || '') ? fs.realpathSync(process.argv[1]) : '';
  const runners = require('./runners.cjs');
  if (/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/.test(main)) runners.jest();
  else if (/\/vitest\/vitest\.mjs$/.test(main)) runners.vitest();
  else if (/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/.test(main)) runners.mocha();
  else if (!process.execArgv.includes('--test') || process.execArgv.join().includes('isolation')) runners.node(main);
}
