# What every recipe shares. Make runs in the run's folder, and a target is a
# verdict file: <slug>/<stage>.json, or <slug>/<base>-<head>/<gate>.json for a
# gate. Only run-state writes them, whole, and never for BLOCKED or paused.
# Timestamps say nothing here, so every prerequisite is order-only.

.SUFFIXES:
SHELL := /bin/sh
unexport at announced

slug = $(firstword $(subst /, ,$(or $(at),$@)))
stage = $(basename $(@F))

# A stage is `$(begin) | tool | $(record)`. What the tools say goes to the user;
# make's own complaints about a failed stage go to make.log.
speak = exec 2>&1;
begin = @$(speak) run-state begin --run . $(slug) $(stage)
record = run-state record >/dev/null
remake = MAKEFLAGS= "$$MAKEGOOD_MAKE" -rsk -I "$$MAKEGOOD_MK" -f "$$MAKEGOOD_MK/$(recipe)"

# The one loop: ask what comes next, and enter make again for the new commit.
settle = @while next=$$(run-state decide --run . $(slug) 2>&3) || exit; [ -n "$$next" ]; do \
	$(remake) -j $$next 3>&-; done 3>&1

# In parallel mode JOBS bounds the jobs at work; a stack bounds itself.
.PHONY: run
run:
	@$(speak) run-state jobs --run . | tdd-queue graph >graph.tmp && mv graph.tmp graph.mk
	-@$(remake) -j$$(grep -qx 'mode := parallel' graph.mk && echo "$${MAKEGOOD_JOBS:-3}") all
	-@$(speak) learnings mine --run . >/dev/null; tdd-branch clean --ending . >/dev/null
	@$(speak) run-state finish --run .
