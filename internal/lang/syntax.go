package lang

// Syntax is what planting faults needs to know of a language. With none, it gets only the edits that are safe in any.
//
// Fields that name a kind of statement are regular expressions for its outline, which is its text
// without what its brackets hold: `if len() > 0 {}`.
type Syntax struct {
	Lexers    map[string]string // chroma's name for a lexer, by ending, where its own choice is not the best
	Layout    Layout
	Quotes    string // those that open a string, and mean the same
	Directive string // a comment that a compiler reads
	Foreign   string // shows that a compiler reads all the comments of a file
	TestMark  string // a directive that makes the item below it a test

	Block      string // what comes before a brace that holds statements
	NotBlock   string // what does not, although Block matches
	Import     string
	Type       string // declares only types
	Ordered    string // a type or a class in which the order of members has a meaning
	Signature  string // declares a function or a class
	Definition string // gives a new name a value, so it cannot be dropped
	Log        string
	Panic      string // stops the program over what should never happen

	// What is planted. In each, %s is the code that was there.
	Never, Always string // a condition
	Drop          string // a statement
	Crash         string // a statement of its own, which shows that a line is reached
	Nothing       string // the value that fits anywhere
	// ReturnZero gives a statement that returns empty values from the function around an offset, or "".
	ReturnZero func(source string, at int) string
}

// Layout says what in the layout of a file carries meaning.
type Layout int

// The layouts.
const (
	Lines      Layout = iota // for all that is known, every line break and indent
	Indented                 // the depth of a statement
	Terminated               // nothing: statements end in a semicolon
	LineEnded                // a line break may stand for a semicolon
)
