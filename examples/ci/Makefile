# A gate for CI: records two commands in turns, and fails if the second costs more.
# It leaves summary.md, for a pull request, and regression.pdf. Needs perf.
#
# As it stands it finds the regression that is planted in shelf, and so fails. In a project of
# your own, BEFORE and AFTER run the builds of the main branch and of the change.

FLAMEPRESS ?= flamepress
OUT ?= results
RUNS ?= 5
THRESHOLD ?= 5

SOURCE = ../shelf
BEFORE = $(OUT)/shelf
AFTER = $(OUT)/shelf --no-pool

# The report comes first, since check's exit status of 3 stops make.
check: record
	$(FLAMEPRESS) report --baseline $(OUT)/before $(OUT)/after --threshold $(THRESHOLD) \
		--source $(SOURCE) -o $(OUT)/regression.pdf
	$(FLAMEPRESS) check --baseline $(OUT)/before $(OUT)/after --threshold $(THRESHOLD) \
		-o $(OUT)/summary.md

record: $(OUT)/shelf
	rm -f $(OUT)/summary.md $(OUT)/regression.pdf
	$(FLAMEPRESS) record --runs $(RUNS) -o $(OUT)/before '$(BEFORE)' -o $(OUT)/after '$(AFTER)'

$(OUT)/shelf: $(wildcard $(SOURCE)/*.[ch])
	mkdir -p $(OUT)
	$(CC) -D_GNU_SOURCE -O1 -g -fno-inline -pthread $(filter %.c,$^) -o $@

.PHONY: check record
