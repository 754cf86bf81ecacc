# The recipe for plans. After each stage that writes, the runner commits and the
# gates of that checkpoint judge; what they find gets up to two repairs.
#
#   open -> baseline -> implement [-> implement-2 ...] -> write-tests -> refactor -> format -> flip
#                                                      [with ship: -> refresh -> flip -> publish -> ship]

commit = tdd-branch commit --type $1 | $(record)

ifndef at
$(call each,implement): %/implement.json: | %/baseline.json
	$(begin) --slice 1 | agent-coproc implement | $(call commit,feat)

# A long plan is built in slices. graph.mk has a pair such as 1,2 for each that follows another.
define slice
$1/implement-$3.json: | $1/implement$(filter-out -1,-$2).json
	$$(settle)
	$$(begin) --slice $3 | agent-coproc implement | $$(call commit,feat)
$1/write-tests.json: | $1/implement-$3.json
endef
$(foreach job,$(jobs),$(foreach pair,$(slices.$(job)),$(eval $$(eval $$(call slice,$(job),$(pair))))))

$(call each,write-tests): %/write-tests.json: | %/implement.json
	$(settle)
	$(begin) | agent-coproc write-tests | $(call commit,test --keep-approval)

$(call each,refactor): %/refactor.json: | %/write-tests.json
	$(settle)
	$(begin) | agent-coproc refactor | $(call commit,refactor)

$(call each,format): %/format.json: | %/refactor.json
	$(settle)
	$(begin) | gate-checks --reformat | $(call commit,style)

# A revision has been through those stages.
written := $(if $(revised),baseline,format).json
$(call each,flip): %/flip.json: | %/$(written)

# What is shipped is judged on the integration branch as that is by then.
ifdef ship
stale += $(addsuffix /refresh.json,$(unflipped))
$(last)/refresh.json: | $(last)/$(written)
	$(begin) | tdd-branch refresh | $(record)
$(last)/flip.json: | $(last)/refresh.json
endif

$(last)/ship.json: | $(last)/publish.json
	$(begin) | tdd-github ship | $(record)

# A revision goes to the pull request that its branch has, if any.
all: | $(last)/$(if $(ship),ship,$(if $(revised),publish,flip)).json

else
comma := ,

# A check is not insisted on before the stage whose job it is.
implementing := $(filter implement implement-%,$(checkpoint))
early := $(if $(implementing),coverage$(comma)format,$(if $(filter write-tests refactor,$(checkpoint)),format))
checks := $(at)/checks$(if $(early),-$(checkpoint)).json

$(at)/checks-$(checkpoint).json: | $(at)/scope.json
	$(begin) | gate-checks --as $(stage) --defer $(early) | $(record)

$(at)/tests-kept.json: | $(checks)
	$(begin) | gate-testfirst --kept | $(record)

$(at)/test-first.json: | $(at)/tests-kept.json
	$(begin) | gate-testfirst --any-order | $(record)

$(at)/test-review.json: | $(at)/test-first.json
	$(begin) | agent-coproc test-review | $(record)

$(at)/mutants.json: | $(at)/test-first.json

$(at)/review.json: | $(at)/mutants.json
	$(begin) --reviewing | agent-coproc review | $(record)

# The proof, and the ruling on its exceptions, wait for the tests. The review waits for the finished change.
$(judged): | $(checks) $(at)/$(if $(implementing),tests-kept,$(if $(early),test-review,review)).json

rework:
	$(begin) --attempt | agent-coproc repair | $(call commit,fix)
endif
