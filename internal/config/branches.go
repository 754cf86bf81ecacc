package config

// Branches fits makegood's own branches and commits to the repository's rules.
type Branches struct {
	// Goes in front of the name of every branch that makegood makes, such as "alice/".
	BranchPrefix string `toml:"branch-prefix"`
	// End every commit message with Signed-off-by. That is also done if git's format.signOff is on, or a hook demands it.
	SignOff bool `toml:"sign-off"`
	// Pass the messages of makegood's own commits through your prepare-commit-msg and commit-msg hooks.
	MessageHooks bool `toml:"message-hooks" default:"true"`
}
