# The recipe for tasks. One agent works at a time, and the route says which.
#
#   open -> baseline -> criteria -> investigate -> challenge -> plan -> generate -> judge -+- flip
#                                   (STANDARD)     (and CLEAR PRD)                    ^    |
#                                                                                     +- repair
#   judge: scope -> checks -> tests-kept -> test-first -> mutants -> evaluate


# An agent's question parks the job, unless the user is there to answer it.
ask = @$(speak) run-state ask --run . $(slug)

ifndef at
$(foreach role,criteria investigate challenge plan,$(call each,$(role))):
	$(begin) | agent-coproc $(stage) | $(record)
	$(ask)

$(last)/generate.json:
	$(begin) | agent-coproc generate | tdd-branch commit | $(record)
	$(ask)

$(last)/criteria.json: | $(last)/baseline.json
$(last)/investigate.json: | $(last)/criteria.json
$(last)/challenge.json: | $(last)/$(if $(filter STANDARD,$(route)),investigate,criteria).json
$(last)/plan.json: | $(last)/challenge.json
$(last)/generate.json: | $(last)/$(if $(filter TRIVIAL,$(route)),criteria,plan).json
$(last)/flip.json: | $(last)/$(if $(revised),baseline,generate).json
all: | $(last)/$(if $(revised),publish,flip).json

else
$(judged): | $(at)/evaluate.json

$(at)/tests-kept.json: | $(at)/checks.json
	$(begin) | gate-testfirst --kept | $(record)

$(at)/test-first.json: | $(at)/tests-kept.json
	$(begin) | gate-testfirst --any-order | $(record)

$(at)/mutants.json: | $(at)/test-first.json

$(at)/evaluate.json: | $(at)/mutants.json
	$(begin) --reviewing | agent-coproc evaluate | $(record)

rework:
	$(begin) --attempt | agent-coproc repair | tdd-branch commit --type fix | $(record)
endif
