// Writes down how each test ended, and leaves out the tests that were not asked for.
const { EventEmitter } = require('events');
const { openSync, writeSync, readFileSync, existsSync, realpathSync } = require('fs');
const path = require('path');

const listener = path.dirname(__dirname);
const { stringify } = JSON; // tests replace such things
const { checkout, only } = JSON.parse(readFileSync(path.join(listener, 'request.json'), 'utf8'));
const real = (file) => (existsSync(file) ? realpathSync(file) : file);
const withoutURLs = (text) => text.replace(/file:\/\/[^\s:)]+/g, (url) => require('url').fileURLToPath(url));

// Only the outermost runner is heard. With no outcome, a line says that its file did not load.
function claim(runner) {
  delete process.env.MAKEGOOD_LISTENER;
  const log = openSync(path.join(listener, 'heard', `${runner}.${process.pid}-${process.hrtime.bigint()}`), 'a');
  return (file, titles = [], outcome = '') => writeSync(log, stringify({ file, title: titles.join(' > '), outcome }) + '\n');
}

// A TypeScript test may be run from the file of the same name that it was compiled to.
const stem = (file) => path.basename(file).replace(/\.\w+$/, '');
const compiledFrom = (source, file) => /\.[cm]?tsx?$/.test(source) && /\.[cm]?js$/.test(file) && stem(source) === stem(file);
const wanted = (file) => !only || file in only || Object.keys(only).some((source) => compiledFrom(source, file));

// The titles that were asked for, or none if a whole file was.
const titles = only && Object.values(only).every((some) => some.length) ? Object.values(only).flat() : [];
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const titlePattern = () => titles.map((title) => title.split(' > ').map(escaped).join(' (> )?') + '$').join('|');
const given = (flag) => process.argv.some((word) => flag.test(word));
const nameFlag = () => (titles.length && !given(/^(-t|--test-?name-?pattern)\b/i) ? [`--testNamePattern=${titlePattern()}`] : []);
const noTestsFlag = () => (given(/^--pass-?with-?no-?tests/i) ? [] : ['--passWithNoTests']);

// Calls hear with each event of the instances of a class, until the returned function is called.
function overhear({ prototype }, hear) {
  const { emit } = prototype;
  prototype.emit = function (type, ...values) {
    hear(this, type, ...values);
    return emit.call(this, type, ...values);
  };
  return () => (prototype.emit = emit);
}

// Node's own runner is heard inside the process of each test file, where no choice of reporter matters.
exports.node = (main) => {
  const isChild = Boolean(process.env.NODE_TEST_CONTEXT && main);
  if (isChild && !wanted(main)) process.exit(0);
  if (isChild && titles.length && !process.execArgv.join().includes('--test-name-pattern')) {
    // A suite is entered whatever its name, but a subtest runs only as a part of its whole parent.
    const hasSubtests = /\.test\(/.test(readFileSync(main, 'utf8'));
    const names = titles.flatMap((title) => title.split(' > ').slice(hasSubtests ? 0 : -1));
    const flags = names.map((name) => `--test-name-pattern=${escaped(name)}$`);
    const args = [...process.execArgv, ...flags, ...process.argv.slice(1)];
    process.exit(require('child_process').spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1);
  }
  let log = isChild && claim('node');
  let started = false;
  let explained = false;
  const open = [];
  overhear(require('stream').Readable, (stream, type, test) => {
    if (!['test:enqueue', 'test:start', 'test:pass', 'test:fail'].includes(type)) return;
    log = log || claim('node');
    started = true;
    if (type === 'test:start') open.splice(test.nesting, Infinity, test);
    if (type !== 'test:pass' && type !== 'test:fail') return;
    const failed = type === 'test:fail';
    if (test.details?.type === 'suite' && (!failed || test.details.error?.failureType === 'subtestsFailed')) return;
    const file = isChild ? main : withoutURLs(open[0]?.file || main);
    const outcome = test.skip !== undefined || test.todo !== undefined ? 'skipped' : failed ? 'failed' : 'passed';
    explained = explained || outcome === 'failed';
    log(file, [...open.slice(0, test.nesting), test].map(({ name }) => name), outcome);
  });

  // A file that uses no test function is one test, which passes by running to its end.
  let ranOut = false;
  let threw = false;
  process.on('uncaughtExceptionMonitor', () => (threw = true));
  if (isChild) process.once('beforeExit', () => (ranOut = true));
  process.on('exit', (status) => {
    const isTestScript = threw && main.startsWith(checkout) && process.moduleLoadList.includes('NativeModule test');
    if (status !== 0 && !explained && (isChild || isTestScript)) (log || claim('node'))(main);
    else if (status === 0 && ranOut && !started) log(main, [], 'passed');
  });
};

exports.jest = () => {
  exports.log = claim('jest');
  const flags = given(/^--testResultsProcessor/) ? [] : [`--testResultsProcessor=${path.join(__dirname, 'jest.cjs')}`];
  if (only && !given(/^--filter/)) flags.push(`--filter=${path.join(__dirname, 'jest.cjs')}`, ...noTestsFlag(), ...nameFlag());
  addFlags(flags);
};

exports.vitest = () => {
  exports.log = claim('vitest');
  const flags = [...(given(/^--reporter/) ? [] : ['--reporter=default']), `--reporter=${path.join(__dirname, 'vitest.mjs')}`];
  addFlags(only ? [...noTestsFlag(), ...nameFlag(), ...flags, ...Object.keys(only)] : flags);
};

function addFlags(flags) {
  const dashes = process.argv.indexOf('--');
  process.argv.splice(dashes < 0 ? process.argv.length : dashes, 0, ...flags);
}

exports.mocha = () => {
  // Mocha loads every file before it starts, and tells of one that fails only by printing the error.
  const { error } = console;
  let complaints = '';
  console.error = (...values) => {
    complaints += require('util').format(...values) + '\n';
    error(...values);
  };
  const blame = (status) => {
    const files = withoutURLs(complaints).match(new RegExp(`${escaped(checkout)}/[^:'"\n)]+`, 'g'));
    if (status === 0 || !files) return;
    const log = claim('mocha');
    for (const file of files) if (existsSync(file) && !file.includes('/node_modules/')) log(file);
  };
  process.on('exit', blame);

  const stop = overhear(EventEmitter, (runner, type) => {
    if (type !== 'start' || !runner.suite) return;
    stop();
    console.error = error;
    process.off('exit', blame);
    hearMocha(runner, claim('mocha'));
  });
};

function hearMocha(runner, log) {
  const fileOf = (test) => real(test.file || test.parent?.file || '/');
  const narrow = (suite) => {
    suite.tests = suite.tests.filter((test) => wanted(fileOf(test)) && (!titles.length || titles.includes(test.titlePath().join(' > '))));
    suite.suites.forEach(narrow);
  };
  if (only) narrow(runner.suite);
  runner.on('pass', (test) => log(fileOf(test), test.titlePath(), 'passed'));
  runner.on('pending', (test) => log(fileOf(test), test.titlePath(), 'skipped'));
  runner.on('fail', (failed) => {
    const test = (failed.type === 'hook' && failed.title.startsWith('"before') && failed.ctx?.currentTest) || failed;
    log(fileOf(test), test.titlePath(), 'failed');
  });
}

exports.wanted = wanted;
