# The recipe for design documents.
#
#   open -> baseline -> build -> judge -+- flip -> publish
#                                  ^    |
#                                  +- rework
#
#   judge: scope -> checks -> test-first -+- verify
#                                         +- review

recipe := tdd.mk
include stages.mk

step = gate-testfirst | agent-coproc step-review | run-state record

ifeq ($(MAKECMDGOALS),all)
include graph.mk
each = $(addsuffix /$1.json,$(jobs))

$(call each,open):
	$(begin) | tdd-branch open | $(record)

$(call each,baseline): %/baseline.json: | %/open.json
	$(begin) | gate-checks --baseline | $(record)

$(call each,build): %/build.json: | %/open.json
	$(begin) | agent-coproc build --on-step '$(step)' | $(record)

$(call each,sync): %/sync.json: | %/build.json
	$(begin) | tdd-branch sync | $(record)

$(call each,flip): %/flip.json: | %/build.json
	$(settle)
	$(begin) | tdd-branch flip | $(record)

$(call each,publish): %/publish.json: | %/flip.json
	$(begin) | tdd-github publish | $(record)

# What it means for job $2 to be stacked on job $1. In lockstep it waits for the
# flip. Ahead, it starts on the unjudged build and takes the flip in before it is judged itself.
shared := $(filter combined here,$(mode))
ifeq ($(pace)$(shared),ahead)
stack = $(eval $2/open.json: | $1/build.json) $(eval $2/sync.json: | $1/flip.json) \
	$(eval $2/flip.json: | $2/sync.json) $(eval unproven += $2) $(eval $2/publish.json: | $1/publish.json)
else
stack = $(eval $2/open.json: | $1/flip.json) $(if $(shared),,$(eval $2/publish.json: | $1/publish.json))
endif
$(edges)

# Nothing is built on a base until it is seen to be green, or is about to be judged anyway.
$(foreach job,$(filter-out $(unproven),$(jobs)),$(eval $(job)/build.json: | $(job)/baseline.json))

# Jobs that share a branch are published together, with the last.
.PHONY: all
all: | $(if $(shared),$(lastword $(call each,publish)),$(call each,publish))
endif

# The goals that `run-state decide` names. `at` is <slug>/<base>-<head>.
ifdef at
.PHONY: judge rework discard step-review
judge: | $(at)/judged

$(at)/scope.json:
	$(begin) | gate-scope --advisory | $(record)

$(at)/checks.json: | $(at)/scope.json
	$(begin) | gate-checks | $(record)

$(at)/test-first.json: | $(at)/checks.json
	$(begin) | gate-testfirst | $(record)

$(at)/verify.json: | $(at)/test-first.json
	$(begin) | agent-coproc verify | $(record)

$(at)/review.json: | $(at)/test-first.json
	$(begin) | agent-coproc review | $(record)

# Ahead, a builder's last steps are reviewed beside the gates.
step-review:
	$(begin) | agent-coproc step-review | $(record)

$(at)/judged: | $(at)/verify.json $(at)/review.json $(if $(announced),step-review)
	@touch $@

rework:
	$(begin) | agent-coproc rework | gate-scope --rework | $(record)

discard:
	$(begin) | tdd-branch discard | $(record)
endif
