// A reporter for Vitest.
import { createRequire } from 'node:module';

const { log } = createRequire(import.meta.url)('./runners.cjs');

function walk(file, task, titles, failedAbove) {
  const failed = task.result?.state === 'fail';
  const failedItself = failedAbove || (failed && task.result.errors?.length > 0); // as when a beforeAll throws
  if (task.tasks) task.tasks.forEach((inner) => walk(file, inner, [...titles, inner.name], failedItself));
  else if (task.result?.state === 'pass') log(file, titles, task.fails ? 'skipped' : 'passed');
  else log(file, titles, failed || failedAbove ? 'failed' : 'skipped');
}

export default class {
  // Vitest 3 calls both of these, 2 only the first and 4 only the second.
  onFinished(files = []) {
    if (this.done) return;
    this.done = true;
    for (const file of files) {
      if (file.result?.state === 'fail' && file.tasks.length === 0) log(file.filepath);
      walk(file.filepath, file, [], false);
    }
  }

  onTestRunEnd(modules) {
    this.onFinished(modules.map(({ task }) => task));
  }
}
