# The recipe for plans. After each stage that writes, the runner commits and the
# gates of that checkpoint judge; what they find gets up to two repairs.
#
#   open -> baseline -> implement -> write-tests -> refactor -> format -> flip [-> publish -> ship]

commit = tdd-branch commit | $(record)

ifndef at
$(call each,implement): %/implement.json: | %/baseline.json
	$(begin) | agent-coproc implement | $(commit)

$(call each,write-tests): %/write-tests.json: | %/implement.json
	$(settle)
	$(begin) | agent-coproc write-tests | tdd-branch commit --keep-approval | $(record)

$(call each,refactor): %/refactor.json: | %/write-tests.json
	$(settle)
	$(begin) | agent-coproc refactor | $(commit)

$(call each,format): %/format.json: | %/refactor.json
	$(settle)
	$(begin) | gate-checks --reformat | $(commit)

$(call each,flip): %/flip.json: | %/format.json

$(last)/ship.json: | $(last)/publish.json
	$(begin) | tdd-github ship | $(record)

all: | $(last)/$(if $(ship),ship,flip).json

else
# A check is not insisted on before the stage whose job it is.
early.implement := coverage,format
early.write-tests := format
early.refactor := format
checks := $(at)/checks$(if $(early.$(checkpoint)),-$(checkpoint)).json

$(at)/checks-$(checkpoint).json: | $(at)/scope.json
	$(begin) | gate-checks --as $(stage) --defer $(early.$(checkpoint)) | $(record)

$(at)/tests-kept.json: | $(checks)
	$(begin) | gate-testfirst --kept | $(record)

$(at)/test-first.json: | $(at)/tests-kept.json
	$(begin) | gate-testfirst --any-order | $(record)

$(at)/test-review.json: | $(at)/test-first.json
	$(begin) | agent-coproc test-review | $(record)

# The proof, and the ruling on its exceptions, wait for the tests to be written.
$(judged): | $(checks) $(at)/$(if $(filter implement,$(checkpoint)),tests-kept,test-review).json

rework:
	$(begin) --attempt | agent-coproc repair | $(commit)
endif
