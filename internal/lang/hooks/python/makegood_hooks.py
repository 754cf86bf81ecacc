"""Writes down how each test of unittest or pytest ended, and leaves out the tests that were not asked for.

PYTEST_DONT_REWRITE
"""

import json
import os
import re
import sys
import traceback

LISTENER = os.environ["MAKEGOOD_LISTENER"]
with open(os.path.join(LISTENER, "request.json"), encoding="utf-8") as request:
    ONLY = json.load(request)["only"]


class Log:
    """Keeps its own descriptor and functions, since tests replace `open` and its kin."""

    def __init__(self, runner):
        path = os.path.join(LISTENER, "heard", "%s.%d-%s" % (runner, os.getpid(), os.urandom(4).hex()))
        self.file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def add(self, file, title="", outcome="", write=os.write, encode=json.JSONEncoder().encode):
        write(self.file, (encode({"file": file, "title": title, "outcome": outcome}) + "\n").encode())


def claim():
    """Only the outermost runner is heard."""
    return os.environ.pop("MAKEGOOD_LISTENER", None) is not None


def wanted(file, title=None):
    return ONLY is None or file in ONLY and (title is None or not ONLY[file] or title in ONLY[file])


def note_crash(error, trace):
    """A test file that is run as a script, or named on the command line, stops Python if it cannot be imported."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(trace) if frame.f_code.co_name == "<module>"]
    if isinstance(error, SyntaxError) and error.filename:
        files.append(error.filename)
    if "unittest" in sys.modules:
        log = Log("unittest")
        for file in files:
            if os.path.isfile(file):
                log.add(os.path.realpath(file))


def hook_unittest(module):
    run = module.TextTestRunner.run

    def run_and_listen(runner, suite):
        if not claim():
            return run(runner, suite)
        log, make_result, places = Log("unittest"), runner._makeResult, {}
        suite = narrow(suite, places)
        runner._makeResult = lambda: listen(make_result(), log, places)
        try:
            result = run(runner, suite)
        finally:
            os.environ["MAKEGOOD_LISTENER"] = LISTENER
        if ONLY is not None and not result.testsRun and result.wasSuccessful():
            result.testsRun = 1  # or unittest would fail, and keep the next runner of the command from starting
        return result

    module.TextTestRunner.run = run_and_listen


def narrow(suite, places):
    """Also notes each test's place, before a test can change the folder or the modules."""
    import unittest

    if not isinstance(suite, unittest.BaseTestSuite):
        return suite
    kept = []
    for test in suite._tests:
        if isinstance(test, unittest.TestCase):
            places[test.id()] = place_of(test)
            if not wanted(*places[test.id()]):
                continue
        kept.append(narrow(test, places))
    suite._tests[:] = kept
    return suite


def place_of(test):
    """Gives the file and the title of a test. One that stands for a module that was not imported has no title."""
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        return file_of_module(test._testMethodName, str(getattr(test, "_exception", ""))), None
    if hasattr(test, "_dt_test"):
        return os.path.realpath(test._dt_test.filename or "/"), test.id()
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or "/"
    title = test.id().replace("%s.%s." % (kind.__module__, kind.__qualname__), kind.__qualname__ + "::", 1)
    return os.path.realpath(file), title


def file_of_module(name, error):
    stem = name.replace(".", os.sep)
    places = [os.path.join(folder, stem + ending) for folder in sys.path for ending in (".py", os.sep + "__init__.py")]
    blamed = [file for file in re.findall(r'File "(.*?)"', error) if file.endswith(os.sep + stem + ".py")]
    return os.path.realpath(next(filter(os.path.isfile, blamed + places), "/"))


def listen(result, log, places):
    ended = {}

    def note(test, outcome):
        test = getattr(test, "test_case", test)  # the test that a subtest is part of
        if test.id() in places:
            if ended.get(test.id()) != "failed":
                ended[test.id()] = outcome
            return
        fixture = re.match(r"setUp\w+ \((.*)\)", test.id())  # it stands for every test of its class or module
        for name, (file, title) in places.items():
            if fixture and name.startswith(fixture.group(1) + ".") and wanted(file, title):
                log.add(file, title, outcome)

    def stop(test):
        outcome = ended.pop(test.id(), None)
        if outcome:
            file, title = places[test.id()]
            log.add(file, title or "", "" if title is None and outcome == "failed" else outcome)

    def before(method, hear):
        original = getattr(result, method)

        def heard(*args, **named):
            hear(*args)
            return original(*args, **named)

        setattr(result, method, heard)

    outcomes = {"addSuccess": "passed", "addFailure": "failed", "addError": "failed", "addUnexpectedSuccess": "failed",
                "addSkip": "skipped", "addExpectedFailure": "skipped"}
    for method, outcome in outcomes.items():
        before(method, lambda test, *_, outcome=outcome: note(test, outcome))
    before("addSubTest", lambda test, _, error: error and note(test, "failed"))
    before("stopTest", stop)
    return result


def hook_pytest(pytest):
    """Adds a plugin to the first session. A project's tests that start pytest themselves do not get it."""
    manager = sys.modules["_pytest.config"].PytestPluginManager
    consider_env = manager.consider_env

    def consider_env_and_listen(plugins):
        if claim():
            plugins.register(pytest_plugin(pytest, Log("pytest")), "makegood")
        consider_env(plugins)

    manager.consider_env = consider_env_and_listen


def pytest_plugin(pytest, log):
    class Plugin:
        root, ended, files = "", {}, {}

        def place(self, node):
            file, _, title = node.partition("::")
            if file not in self.files:
                self.files[file] = os.path.realpath(os.path.join(self.root, file))
            return self.files[file], title

        def unloaded(self, path):
            for folder, _, names in os.walk(path):
                for name in names:
                    if name.endswith(".py"):
                        log.add(os.path.join(folder, name))
            if os.path.isfile(path):
                log.add(path)

        @pytest.hookimpl(hookwrapper=True)
        def pytest_load_initial_conftests(self, early_config, args):
            self.root = str(getattr(early_config, "rootpath", None) or early_config.rootdir)
            if ONLY is not None and early_config.pluginmanager.hasplugin("xdist"):
                args.append("-n0")  # its workers would not know what was asked for
            failure = (yield).excinfo
            if failure and hasattr(failure[1], "path"):
                self.unloaded(os.path.dirname(os.path.realpath(str(failure[1].path))))

        @pytest.hookimpl(hookwrapper=True)
        def pytest_make_collect_report(self, collector):
            if isinstance(collector, pytest.Module) and type(collector).__name__ != "Package":
                if not wanted(self.place(collector.nodeid)[0]):
                    collector.collect = list  # so that it is not even imported
            yield

        def pytest_collectreport(self, report):
            if report.failed:
                self.unloaded(self.place(report.nodeid)[0])
            elif report.skipped:
                log.add(*self.place(report.nodeid), "skipped")

        def pytest_collection_modifyitems(self, items):
            items[:] = [item for item in items if wanted(*self.place(item.nodeid))]

        def pytest_runtest_logreport(self, report):
            node = report.nodeid
            outcome = "skipped" if hasattr(report, "wasxfail") and not report.failed else report.outcome
            if self.ended.get(node) != "failed" and (report.when == "call" or outcome != "passed"):
                self.ended[node] = outcome
            if report.when not in ("setup", "call") and self.ended.get(node) in ("passed", "failed", "skipped"):
                log.add(*self.place(node), self.ended.pop(node))

        def pytest_sessionfinish(self, session, exitstatus):
            if ONLY is not None and exitstatus == 5:  # no test is no reason to keep the command's next runner from starting
                session.exitstatus = 0

    return Plugin()
