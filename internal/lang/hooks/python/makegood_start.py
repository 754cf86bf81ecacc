"""Waits for a test runner to be imported, so that other programs pay next to nothing. sitecustomize gives it HERE."""

import os
import sys


def listening():
    return sys.version_info[0] > 2 and os.environ.get("MAKEGOOD_LISTENER") == os.path.dirname(HERE)


def hooks():
    if "makegood_hooks" not in sys.modules:
        module = sys.modules["makegood_hooks"] = type(sys)("makegood_hooks")
        with open(os.path.join(HERE, "makegood_hooks.py"), "rb") as source:
            exec(compile(source.read(), "<makegood_hooks>", "exec"), vars(module))
    return sys.modules["makegood_hooks"]


class AfterImport:
    waiting = {"unittest.runner": "hook_unittest", "pytest": "hook_pytest"}

    def find_spec(self, name, path=None, target=None):
        if name not in self.waiting:
            return None
        from importlib.util import find_spec

        hook = self.waiting.pop(name)
        spec = find_spec(name)
        self.waiting[name] = hook
        if spec is None or not hasattr(spec.loader, "path"):  # any other loader is shared between modules
            return spec
        execute = spec.loader.exec_module

        def execute_and_hook(module):
            execute(module)
            if listening():
                getattr(hooks(), hook)(module)

        spec.loader.exec_module = execute_and_hook
        return spec


def crashed(kind, error, trace, show=sys.excepthook):
    show(kind, error, trace)
    if listening():
        hooks().note_crash(error, trace)


if listening():
    sys.meta_path.insert(0, AfterImport())
    sys.excepthook = crashed

# Makes way for the sitecustomize that ours hides.
sys.path[:] = [folder for folder in sys.path if folder != HERE]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = ours
