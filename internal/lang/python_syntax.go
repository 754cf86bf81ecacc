package lang

var pythonSyntax = Syntax{
	Layout:    Indented,
	Quotes:    `"'`,
	Directive: `^#.*\bcoding[:=]|^# *(?:cython|distutils):`,
	Import:    `^(?:import|from)\b|^__all__\b|^if (?:\w+\.)?TYPE_CHECKING:`,
	Type:      `^type \w|^\w+: [^=(]*$|^\w+: (?:\w+\.)?TypeAlias\b|^\w+ = (?:\w+\.)?(?:TypeVar|ParamSpec|NewType)\(|^@(?:\w+\.)?overload`,
	Ordered:   `^class\b`,
	Signature: `^(?:async def|def|class|global|nonlocal)\b`,
	Log:       `^(?:\w+\.)*_?(?i:log|logger|logging)\.(?:debug|info|warn|warning|error|exception|critical|log)\(`,
	Panic:     `^assert\b|^raise (?:AssertionError|NotImplementedError)\b|^if __name__ ==`,
	Never:     "(%s) and False",
	Always:    "(%s) or True",
	Drop:      "if False: %s",
	Crash:     "raise RuntimeError",
	Nothing:   "None",
}
