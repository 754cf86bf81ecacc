# What users type. Include it, or name it: make -f "$(tdd-setup mk)" implement
#
# It adds only `implement` and `implement-*`. requests.toml says which words each
# of them takes, and start.sh begins a run. The pipeline is in stages.mk.

makegood.goal := $(.DEFAULT_GOAL)
makegood.prefix := $(.RECIPEPREFIX)
makegood.file := $(filter %/implement.mk,$(lastword $(MAKEFILE_LIST)))
.RECIPEPREFIX :=

makegood.runs := implement implement-revise implement-hand-back
makegood.targets := $(makegood.runs) \
	$(addprefix implement-,tick draft help queue stop status report learnings roles restack clean doctor labels take)

.PHONY: $(makegood.targets)

$(makegood.runs):
	$(makegood.request) exec sh "$$MAKEGOOD_MK/start.sh"

implement-draft:
	$(makegood.request) job=$$(tdd-queue idea -- "$$MAKEGOOD_TASK") && printf '%s\n' "$$job" | agent-coproc draft >/dev/null

implement-help:
	$(makegood.request) tdd-setup targets

implement-tick:
	$(makegood.request) exec sh "$$MAKEGOOD_MK/tick.sh"

implement-queue:
	$(makegood.request) tdd-queue list -- $${MAKEGOOD_TDD:+"$$MAKEGOOD_TDD"}

implement-status:
	$(makegood.request) run-state status && { [ -n "$$MAKEGOOD_JSON" ] || { tdd-queue branches && tdd-github waiting; }; }

implement-stop:
	$(makegood.request) run-state stop

implement-report:
	$(makegood.request) run-state report -- $${MAKEGOOD_RUN:+"$$MAKEGOOD_RUN"}

implement-learnings:
	$(makegood.request) learnings review -- "$$MAKEGOOD_ACCEPT"

implement-roles:
	$(makegood.request) run-state roles

implement-restack:
	$(makegood.request) exec run-guard -- sh "$$MAKEGOOD_MK/restack.sh" 'no built branch is stacked on another'

implement-clean:
	$(makegood.request) tdd-branch clean >/dev/null

implement-doctor:
	$(makegood.request) tdd-setup doctor --make "$$MAKEGOOD_MAKE"

implement-labels:
	$(makegood.request) tdd-github labels

implement-take:
	$(makegood.request) sh -c "$$MAKEGOOD_PRINT_JOBS" | agent-coproc instruct

# `tdd-setup request` checks what was typed, and prints it as shell that sets
# MAKEGOOD_TDD and the like. The words reach it quoted, in the environment.
makegood.request = @$(if $(makegood.ignores_errors),$(error -i would let a failed run exit 0; leave it out)) \
	set +u; request=$$(eval "tdd-setup request $@ -- $$MAKEGOOD_WORDS") && eval "$$request" &&
makegood.ignores_errors = $(findstring i,$(filter-out --% -I% -O%,$(filter -%,$(MFLAGS))))
makegood.typed := $(foreach name,$(.VARIABLES),$(if $(filter command line,$(origin $(name))),$(name)))
makegood.quote = '$(subst ','\'',$1)'

$(makegood.targets): export MAKEGOOD_WORDS = $(foreach name,$(makegood.typed),$(call makegood.quote,$(name)=$(value $(name))))
$(makegood.targets): export MAKEGOOD_GOALS = $(MAKECMDGOALS)
$(makegood.targets): export MAKEGOOD_MAKEFILES = $(MAKEFILE_LIST)
$(makegood.targets): export MAKEGOOD_MAKE = $(MAKE)

# Make expands what it exports, and would so run a $(shell ...) that stands in a task.
makegood.texts := $(if $(filter $(makegood.targets),$(MAKECMDGOALS)),$(makegood.typed),TDD PLAN TASK ANSWER NOTE)
makegood.texts := $(filter-out THROUGHLINE_% CI_CHECKS_%,$(filter $(makegood.texts),$(makegood.typed)))
unexport makegood.texts $(foreach name,$(makegood.texts),$(if $(findstring $$,$(value $(name))),$(name)))

# A project's catch-all rule, such as Sphinx's, must not try to make this file.
$(makegood.file): ;

# The project's own rules find these as they left them.
.DEFAULT_GOAL := $(makegood.goal)
.RECIPEPREFIX := $(makegood.prefix)
MAKEFILE_LIST := $(filter-out $(wildcard $(makegood.file)),$(MAKEFILE_LIST))
