# A gate of our own. Nothing is flipped until it has passed.
$(judged): | $(at)/no-todo.json

$(at)/no-todo.json: | $(at)/scope.json
	$(begin) | gate-checks --as no-todo --only "sh '$$PWD/.makegood/no-todo.sh'" | $(record)
