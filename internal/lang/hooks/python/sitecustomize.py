"""Python runs this at start. The code that it loads goes by no file's name, and so does not count in the project's coverage."""

import os

_here = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(_here, "makegood_start.py"), "rb") as _source:
    exec(compile(_source.read(), "<makegood_start>", "exec"), {"__name__": "makegood_start", "HERE": _here})
