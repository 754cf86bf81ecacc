# What every recipe shares. Make runs in the run's folder, and a target is a
# verdict file: <slug>/<stage>.json, or <slug>/<base>-<head>/<gate>.json for a
# gate. Only run-state writes them, whole, and never for BLOCKED or paused.
# Timestamps say nothing here, so every prerequisite is order-only.

.SUFFIXES:
.PHONY: run forget all judge rework revise discard
SHELL := /bin/sh
unexport at checkpoint announced

slug = $(firstword $(subst /, ,$(or $(at),$@)))
stage = $(basename $(@F))

# A stage is `$(begin) | tool | $(record)`. What the tools say goes to the user;
# make's own complaints about a failed stage go to make.log. Flags after $(begin) say what the tool needs.
speak = exec 2>&1;
begin = @$(speak) run-state begin --run . $(slug) $@
record = run-state record >/dev/null
graph = run-state jobs --run . | tdd-queue graph >graph.tmp && mv graph.tmp graph.mk
remake = MAKEFLAGS= "$$MAKEGOOD_MAKE" -rsk -I "$$MAKEGOOD_MK" -f "$$MAKEGOOD_MK/stages.mk"

# The one loop: ask what comes next for a job, and enter make again with that
# goal (judge, rework, revise or discard) and at=<slug>/<base>-<head>, until it may go on.
# A job that has stopped for a question goes on if the user is there to answer it.
decide = run-state decide --run . $(slug) 2>&3
settle = @while next=$$($(decide) || { run-state ask --run . $(slug) && $(decide); }) || exit; [ -n "$$next" ]; do \
	$(remake) -j $$next 3>&-; done 3>&1

# In parallel mode JOBS bounds the jobs at work; a stack bounds itself.
run:
	@$(speak) $(graph)
	@$(remake) forget
	-@$(remake) -j$$(grep -qx 'mode := parallel' graph.mk && echo "$${MAKEGOOD_JOBS:-3}") all
	-@$(speak) ! grep -q '^revised := ' graph.mk || (cd "$$MAKEGOOD_REPO" && sh "$$MAKEGOOD_MK/restack.sh")
	-@$(speak) learnings mine --run . >/dev/null; tdd-branch clean --ending . >/dev/null
	@$(speak) run-state finish --run .

ifneq ($(MAKECMDGOALS),run)
# It sets recipe, mode, pace, jobs and the lists stacked, unbuilt, unflipped and revised,
# and has `$(call stack,below,above)` for each edge.
include graph.mk
shared := $(filter combined here,$(mode))
last := $(lastword $(jobs))
each = $(if $(at),,$(addsuffix /$1.json,$(jobs)))

# A resumed run looks at the base again. A recipe may add to this.
stale = $(foreach job,$(unflipped),$(addprefix $(job)/,open.json baseline.json flip.json publish.json))
forget:
	@rm -f $(stale)

$(call each,open):
	$(begin) --stacked | tdd-branch open | $(record)

$(call each,baseline): %/baseline.json: | %/open.json
	$(begin) | gate-checks --baseline | $(record)

# A recipe says what comes before it.
$(call each,flip): %/flip.json:
	$(settle)
	$(begin) --reviewing | tdd-branch flip | $(record)

$(call each,publish): %/publish.json: | %/flip.json
	$(begin) --branch | tdd-github publish | $(record)

stack = $(eval $2/open.json: | $1/flip.json)

ifdef at
# Nothing flips or is approved without this mark. A gate is a rule and a line that makes it a
# prerequisite of the mark: here for every recipe, in one recipe, or in the project's .makegood folder.
judged := $(at)/judged$(checkpoint)
judge: | $(judged)
$(judged):
	@touch $@

$(at)/scope.json:
	$(begin) | gate-scope --advisory | $(record)

$(at)/checks.json: | $(at)/scope.json
	$(begin) | gate-checks | $(record)

# What a person asks of a built branch has no cap on its lines.
revise:
	$(begin) --attempt | agent-coproc rework | $(record)

# A recipe says what comes before it, and has its reviewer wait for it.
$(at)/mutants.json:
	$(begin) | gate-mutants | $(record)

discard:
	$(begin) --attempt --halted | tdd-branch discard | $(record)
endif

include $(or $(recipe),tdd).mk
$(if $(at),,$(edges))
include $(if $(at),$(wildcard .makegood/*.mk))
endif
