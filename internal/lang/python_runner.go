package lang

import "errors"

// hookPython puts a sitecustomize module on the import path, which hooks unittest and pytest as they are imported.
func hookPython(l *Listener) error {
	l.prepend("PYTHONPATH", l.path("python"), ":")
	err := l.install("python/sitecustomize.py", "python/makegood_start.py", "python/makegood_hooks.py")
	return errors.Join(err, l.shim("python.sh", "python", "python3", "pytest"))
}

func readPython(l *Listener, _ string) error {
	return l.readEvents(func(file string) string { return file }, "unittest", "pytest")
}
