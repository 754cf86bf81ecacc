// Jest calls this with the paths of the test files, as a filter, and with its results, as their processor.
const { log, wanted } = require('./runners.cjs');

module.exports = (given) => {
  if (Array.isArray(given)) {
    const files = given.filter(wanted);
    return { filtered: [...files, ...files.map((test) => ({ test }))] }; // Jest 30 takes the first form, and 29 the second
  }
  for (const { testFilePath, testExecError, testResults } of given.testResults) {
    if (testExecError && testResults.length === 0) log(testFilePath);
    for (const { ancestorTitles, title, status } of testResults) {
      log(testFilePath, [...ancestorTitles, title], ['passed', 'failed'].includes(status) ? status : 'skipped');
    }
  }
  return given;
};
