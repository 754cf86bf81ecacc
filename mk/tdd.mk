# The recipe for design documents.
#
#   open -> baseline -> build -> judge -+- flip -> publish
#                                  ^    |
#                                  +- rework
#
#   judge: scope -> checks -+- test-first -+- verify
#                           +- mutants ----+- review

step = gate-testfirst | agent-coproc step-review --expect "$$MAKEGOOD_JOB" | run-state record

ifndef at
stale += $(addsuffix /sync.json,$(unflipped)) $(addsuffix /build.json,$(unbuilt))

$(call each,build): %/build.json: | %/open.json
	$(begin) | agent-coproc build --on-step '$(step)' | $(record)

$(call each,sync): %/sync.json: | %/build.json
	$(begin) --stacked | tdd-branch sync | $(record)

$(call each,flip): %/flip.json: | %/build.json

# In lockstep a job waits for the flip of the one below it. Ahead, it starts on
# that one's unjudged build, and takes the flip in before it is judged itself.
ifeq ($(pace)$(shared),ahead)
stack = $(eval $2/open.json: | $1/build.json) $(eval $2/sync.json: | $1/flip.json) $(eval $2/flip.json: | $2/sync.json)
on_unjudged_work := $(stacked)
endif

# Nothing is built on a base until it is seen to be green, unless that base is about to be judged anyway.
$(foreach job,$(filter-out $(on_unjudged_work),$(jobs)),$(eval $(job)/build.json: | $(job)/baseline.json))

# Jobs that share a branch are published together, with the last. Others go bottom-up.
ifdef shared
all: | $(last)/publish.json
else
all: | $(call each,publish)
stack += $(eval $2/publish.json: | $1/publish.json)
endif

else
# Ahead, the agents do not wait for the proof, and any exceptions that it finds are ruled on afterwards.
ifeq ($(pace),ahead)
before_agents := $(at)/checks.json
$(judged): | $(at)/test-review.json
else
before_agents := $(at)/test-first.json
endif
$(judged): | $(at)/verify.json $(at)/review.json $(if $(announced),step-review)

$(at)/test-first.json: | $(at)/checks.json
	$(begin) | gate-testfirst | $(record)

$(at)/verify.json: | $(before_agents)
	$(begin) | agent-coproc verify | $(record)

$(at)/mutants.json: | $(at)/checks.json

$(at)/review.json: | $(at)/mutants.json $(before_agents)
	$(begin) --reviewing | agent-coproc review | $(record)

$(at)/test-review.json: | $(at)/test-first.json $(at)/review.json
	$(begin) | agent-coproc test-review | $(record)

# Ahead, a builder's last steps are reviewed beside the gates.
.PHONY: step-review
step-review:
	$(begin) --steps | agent-coproc step-review | $(record)

rework:
	$(begin) --attempt | agent-coproc rework | gate-scope --rework | $(record)
endif
