# What every recipe shares. Make runs in the run's folder, and a target is a
# verdict file: <slug>/<stage>.json, or <slug>/<base>-<head>/<gate>.json for a
# gate. Only run-state writes them, whole, and never for BLOCKED or paused.
# Timestamps say nothing here, so every prerequisite is order-only.

.SUFFIXES:
.PHONY: run all judge rework discard
SHELL := /bin/sh
unexport at checkpoint announced

slug = $(firstword $(subst /, ,$(or $(at),$@)))
stage = $(basename $(@F))

# A stage is `$(begin) | tool | $(record)`. What the tools say goes to the user;
# make's own complaints about a failed stage go to make.log.
speak = exec 2>&1;
begin = @$(speak) run-state begin --run . $(slug) $(stage)
record = run-state record >/dev/null
graph = run-state jobs --run . | tdd-queue graph >graph.tmp && mv graph.tmp graph.mk
remake = MAKEFLAGS= "$$MAKEGOOD_MAKE" -rsk -I "$$MAKEGOOD_MK" -f "$$MAKEGOOD_MK/stages.mk"

# The one loop: ask what comes next for a job, and enter make again with that
# goal (judge, rework or discard) and at=<slug>/<base>-<head>, until it may go on.
settle = @while next=$$(run-state decide --run . $(slug) 2>&3) || exit; [ -n "$$next" ]; do \
	$(remake) -j $$next 3>&-; done 3>&1

# In parallel mode JOBS bounds the jobs at work; a stack bounds itself.
run:
	@$(speak) $(graph)
	-@$(remake) -j$$(grep -qx 'mode := parallel' graph.mk && echo "$${MAKEGOOD_JOBS:-3}") all
	-@$(speak) learnings mine --run . >/dev/null; tdd-branch clean --ending . >/dev/null
	@$(speak) run-state finish --run .

ifneq ($(MAKECMDGOALS),run)
# It sets recipe, jobs, mode and pace, and has `$(call stack,below,above)` for each edge.
include graph.mk
shared := $(filter combined here,$(mode))
last := $(lastword $(jobs))
each = $(if $(at),,$(addsuffix /$1.json,$(jobs)))

$(call each,open):
	$(begin) | tdd-branch open | $(record)

$(call each,baseline): %/baseline.json: | %/open.json
	$(begin) | gate-checks --baseline | $(record)

# A recipe says what comes before it.
$(call each,flip): %/flip.json:
	$(settle)
	$(begin) | tdd-branch flip --require $(required) | $(record)

$(call each,publish): %/publish.json: | %/flip.json
	$(begin) | tdd-github publish | $(record)

stack = $(eval $2/open.json: | $1/flip.json)

ifdef at
# A recipe, or a file in the project's .makegood folder, adds each gate as a prerequisite of this.
judged := $(at)/judged$(checkpoint)
judge: | $(judged)
$(judged):
	@touch $@

$(at)/scope.json:
	$(begin) | gate-scope --advisory | $(record)

$(at)/checks.json: | $(at)/scope.json
	$(begin) | gate-checks | $(record)

discard:
	$(begin) | tdd-branch discard | $(record)
endif

include $(recipe).mk
$(if $(at),,$(edges))
include $(if $(at),$(wildcard .makegood/*.mk))
endif
