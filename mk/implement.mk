# What users type. Include it, or name it: make -f "$(tdd-setup mk)" implement
#
# It adds only `implement` and `implement-*`, and reads its variables only from
# the command line. The pipeline itself is in stages.mk and the recipes beside it.

makegood.goal := $(.DEFAULT_GOAL)
makegood.targets := implement $(addprefix implement-,queue status report learnings roles restack clean doctor tick labels take hand-back)

# What the user typed reaches the shell in variables, never as text that make or sh would expand.
makegood.given = $(if $(filter command line,$(origin $1)),$(value $1))
makegood.on = $(if $(filter-out 0 no false,$(call makegood.given,$1)),$2)
makegood.either = $(if $(call makegood.given,$1),$(if $(call makegood.on,$1,yes),--$2,--no-$2))
makegood.words := TDD PLAN TASK ISSUE MODE PACE CHAIN JOBS CONFIG REPO ACCEPT OVERVIEW PACKAGES START_PHASE ROUTE ANSWER
makegood.flag = $${MAKEGOOD_$1:+"$2=$$MAKEGOOD_$1"}

ifneq ($(filter $(makegood.targets),$(MAKECMDGOALS)),)
  # Make would export them, expanded, to agents and the project's own tests.
  makegood.typed := $(foreach name,$(.VARIABLES),$(if $(filter command line,$(origin $(name))),$(name)))
  unexport $(filter-out PATH THROUGHLINE_% CI_CHECKS_%,$(makegood.typed)) makegood.typed
  MAKEOVERRIDES :=
  $(foreach name,$(makegood.words),$(eval export MAKEGOOD_$(name) := $$(call makegood.given,$(name))))
  # Not $(MAKE) in a recipe, which even `make -n` would run.
  export MAKEGOOD_MAKE := $(MAKE)
  makegood.alone := $(wildcard $(subst $() ,\ ,$(strip $(MAKEFILE_LIST))))
  export MAKEGOOD_TYPED := make$(if $(makegood.alone), -f "$$(tdd-setup mk)")$(if $(MAKEGOOD_REPO), REPO='$(subst ','\'',$(MAKEGOOD_REPO))')
  makegood.what := $(filter TDD PLAN TASK ISSUE,$(makegood.typed))
  $(if $(word 2,$(makegood.what)),$(error give only one of $(makegood.what)))
endif

makegood.cd = cd -- "$${MAKEGOOD_REPO:-.}" &&
makegood.config = $(call makegood.flag,CONFIG,--config)
makegood.request = $(makegood.config) $(call makegood.flag,MODE,--mode) $(call makegood.flag,PACE,--pace) \
	$(call makegood.flag,CHAIN,--chain) $(call makegood.on,REBUILD,--rebuild)
makegood.documents = -- $${MAKEGOOD_TDD:+"$$MAKEGOOD_TDD"}

# Repairs the stacks of earlier runs. It also fetches.
makegood.restack = stacked=$$(tdd-queue stacked $(makegood.config)) || exit; \
	[ -z "$$stacked" ] || printf "%s\n" "$$stacked" | tdd-branch restack $(makegood.config) | tdd-github retarget >/dev/null

# Each way in prints its jobs.
makegood.where = $(if $(filter here,$(MAKEGOOD_MODE)),--no-worktree,$(call makegood.either,WORKTREE,worktree)) $(makegood.config)
makegood.jobs = $(or $(makegood.jobs.$@),$(makegood.jobs.$(or $(makegood.what),TDD)))
makegood.jobs.TDD = [ "$$MAKEGOOD_MODE" = here ] || { $(makegood.restack); }; tdd-queue jobs --no-fetch $(makegood.request) $(makegood.documents)
makegood.jobs.TASK = tdd-queue task $(makegood.where) $(call makegood.flag,ROUTE,--route) -- "$$MAKEGOOD_TASK"
makegood.jobs.PLAN = tdd-queue plan $(makegood.where) $(call makegood.flag,OVERVIEW,--overview) $(call makegood.flag,PACKAGES,--packages) \
	$(call makegood.flag,START_PHASE,--start-phase) $(call makegood.on,SKIP_REFACTOR,--skip-refactor) $(call makegood.either,SHIP,ship) \
	$(call makegood.on,REBUILD,--rebuild) -- "$$MAKEGOOD_PLAN"
makegood.jobs.ISSUE = tdd-github tickets $(makegood.config) -- "$$MAKEGOOD_ISSUE"
makegood.jobs.implement-tick = tdd-github tickets $(makegood.config)
makegood.jobs.implement-hand-back = tdd-github take --taken $(makegood.config) -- "$$MAKEGOOD_ISSUE"

# A ticket's state is in its labels, so no earlier run stands in its way. Other work is handed back by resuming its run.
makegood.told = $(strip $(call makegood.on,RESUME,--resume) $(call makegood.on,RECOVER,--recover) $(call makegood.on,FRESH,--fresh))
makegood.implied = $(if $(filter implement-hand-back,$@),--resume,$${MAKEGOOD_ANSWER:+--resume})
makegood.choose = $(if $(makegood.told),,$(if $(filter ISSUE implement-tick,$(makegood.what) $@),echo start ||)) \
	run-state choose $(or $(makegood.told),$(makegood.implied))

# Everything that can be refused is refused here, before any agent is paid. It prints the run's folder.
makegood.prepare = \
	case $${MAKEGOOD_JOBS:-1} in *[!0-9]* | 0*) echo "JOBS must be a whole number from 1 up" >&2; exit 2;; esac; \
	how=$$($(makegood.choose)) || exit; \
	[ $$how = start ] || exec run-state $$how $(makegood.config) $(call makegood.flag,$(or $(filter PLAN TASK,$(makegood.what)),TDD),--asked) \
		$(call makegood.flag,ANSWER,--answer) $(filter --no-ship,$(call makegood.either,SHIP,ship)); \
	jobs=$$($(makegood.jobs)) || exit; \
	[ -n "$$jobs" ] || exit 0; \
	jobs=$$(printf "%s\n" "$$jobs" | learnings pick | agent-coproc check $(makegood.config)) || exit; \
	printf "%s\n" "$$jobs" | run-state start $(makegood.config)

makegood.run = exec "$$MAKEGOOD_MAKE" -rs -I "$$MAKEGOOD_MK" -f "$$MAKEGOOD_MK/stages.mk" run </dev/null 2>>make.log

.PHONY: $(makegood.targets)

implement implement-tick implement-hand-back:
	@$(makegood.cd) entry=$$(tdd-setup mk) && export MAKEGOOD_MK="$${entry%/*}" && \
	export MAKEGOOD_TTY="$$($(or $(call makegood.on,DETACH,true),[ ! -t 0 ]) || tty)" && \
	exec run-guard --with-parent $(call makegood.on,DETACH,--detach) --hint "interrupted; go on with: $$MAKEGOOD_TYPED implement RESUME=1" \
		--prepare '$(makegood.prepare)' -- sh -c '$(makegood.run)'

implement-queue:
	@$(makegood.cd) tdd-queue list $(makegood.request) $(makegood.documents)

implement-status:
	@$(makegood.cd) run-state status $(call makegood.on,FOLLOW,--follow) $(call makegood.on,JSON,--json) && $(or $(call makegood.on,JSON,true),tdd-github waiting)

implement-labels:
	@$(makegood.cd) tdd-github labels $(makegood.config)

makegood.take.ISSUE = job=$$(tdd-github take $(makegood.config) $(call makegood.on,YES,--yes) -- "$$MAKEGOOD_ISSUE") && \
	printf "%s\n" "$$job" | tdd-github claim $(makegood.config) | tdd-branch open $(makegood.config)

implement-take:
	@$(makegood.cd) $(or $(makegood.take.$(makegood.what)),run-state unfinished) | agent-coproc instruct $(makegood.config)

implement-report:
	@$(makegood.cd) run-state report

implement-learnings:
	@$(makegood.cd) learnings review -- $${MAKEGOOD_ACCEPT:+"$$MAKEGOOD_ACCEPT"}

implement-roles:
	@$(makegood.cd) run-state roles

implement-restack:
	@$(makegood.cd) exec run-guard -- sh -c '$(makegood.restack) || exit; [ -n "$$stacked" ] || echo "no built branch is stacked on another" >&2'

implement-clean:
	@$(makegood.cd) tdd-branch clean $(call makegood.on,DRY_RUN,--dry-run) >/dev/null

implement-doctor:
	@$(makegood.cd) tdd-setup doctor --make "$$MAKEGOOD_MAKE" $(makegood.config)

.DEFAULT_GOAL := $(makegood.goal)
