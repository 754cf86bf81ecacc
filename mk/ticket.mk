# The recipe for tickets. A job is one phase of one ticket, and is named for both: 12-review.
#
#   plan       claim -> plan ------------------------------------------+
#   implement  claim -> open -> baseline -> build -> judge <-> rework -+
#   revise     the same                                                +-> post
#   review     claim -> judge, with the reviewer last -----------------+
#   refresh    claim -> open -> judge ---------------------------------+
#
#   judge: scope -> checks -> test-first -> mutants

ifndef at
unposted := $(unflipped)
in = $(foreach phase,$1,$(foreach job,$(unposted),$(if $(findstring -$(phase),$(job)),$(job)/$2.json)))

# Labels may have changed while a run was stopped, so its claims are confirmed again.
stale += $(addsuffix /claim.json,$(unposted))

# A claim that finds nothing to do ends its job.
$(call each,claim):
	$(begin) | tdd-github claim | $(record)
	@! grep -q '^{"status":"SKIP"' $@

$(call in,implement revise refresh,open): %/open.json: | %/claim.json

$(call in,plan,plan): %/plan.json: | %/claim.json
	$(begin) | agent-coproc ticket-plan | $(record)

$(call in,implement,build): %/build.json: | %/baseline.json
$(call in,implement revise,build): %/build.json: | %/open.json
	$(begin) | learnings pick | agent-coproc ticket-$(if $(findstring -revise,$(slug)),revise,build) | $(record)

post = $(begin) --findings | tdd-github post | $(record)

$(call in,plan,post): %/post.json: | %/plan.json
	$(post)

$(call in,implement revise,post): %/post.json: | %/claim.json %/build.json
	$(settle)
	$(post)

# Here what the gates find is posted, not reworked.
$(call in,refresh,post): %/post.json: | %/open.json
$(call in,review refresh,post): %/post.json: | %/claim.json
	-@$(speak) next=$$(run-state decide --run . $(slug)); case $$next in judge*) $(remake) -j $$next 2>>make.log;; esac
	$(post)

# A ticket that was asked for by name goes on, in this run, until it waits for a person.
board = cd "$$MAKEGOOD_REPO" && tdd-github $(if $(wildcard makegood.toml),--config="$$OLDPWD/makegood.toml")
follow := .jobs[] | select(.status == "done" and .ticket.follow) | .ticket.issue

all:
	-@$(if $(unposted),$(remake) -j"$${MAKEGOOD_JOBS:-3}" $(addsuffix /post.json,$(unposted)))
	-@$(speak) stopped=$$(run-state unfinished --run .); [ -z "$$stopped" ] || printf '%s\n' "$$stopped" | tdd-github release >/dev/null
	@$(speak) issue=$$(run-state query --run . '$(follow)'); \
	[ -n "$$issue" ] || { $(board) waiting --look >/dev/null; exit; }; \
	next=$$($(board) tickets "$$issue") && printf '%s' "$$next" | run-state add --run . || exit; \
	[ -z "$$next" ] || { $(graph) && $(remake) all 2>>make.log; }

else
$(judged): | $(at)/$(if $(findstring -review,$(slug)),review,mutants).json

$(at)/test-first.json: | $(at)/checks.json
	$(begin) | gate-testfirst --any-order | $(record)

$(at)/mutants.json: | $(at)/test-first.json

$(at)/review.json: | $(at)/mutants.json
	$(begin) --reviewing | agent-coproc ticket-review | $(record)

rework:
	$(begin) --attempt | agent-coproc rework | gate-scope --rework | $(record)
endif
