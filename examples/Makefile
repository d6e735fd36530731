# Figures from recordings. Copy the rules that you need beside your own.

FLAMEPRESS ?= flamepress
OUT ?= figures

all: $(addprefix $(OUT)/,before.svg before.png after.column.pdf before.tree.pdf after.events.svg \
	after.counters.svg made-up.waits.svg phases.timeline.pdf breakdown.pdf regression.pdf \
	tail.pdf scaling.pdf)

# For a wiki. One run can write several formats.
$(OUT)/%.svg $(OUT)/%.png: %.perf-script.gz | $(OUT)
	$(FLAMEPRESS) $< -o $(OUT)/$*.svg -o $(OUT)/$*.png

# For one column of a paper, above a caption.
$(OUT)/%.column.pdf: %.perf-script.gz | $(OUT)
	$(FLAMEPRESS) $< --size column --bare $(OPTIONS) -o $@

$(OUT)/after.column.pdf: OPTIONS = --highlight =exc_page_fault --highlight =tlb_finish_mmu

$(OUT)/%.timeline.pdf: %.perf-script.gz | $(OUT)
	$(FLAMEPRESS) timeline $< --size page -o $@

# A bar for each prerequisite, in this order.
$(OUT)/breakdown.pdf: before.perf-script.gz after.perf-script.gz | $(OUT)
	$(FLAMEPRESS) breakdown $^ --label before --label after --size column -o $@

# A folder of runs for each line.
$(OUT)/tail.pdf: latency/each latency/grouped | $(OUT)
	$(FLAMEPRESS) $^ --size column -o $@

$(OUT)/%.pdf: %.csv | $(OUT)
	$(FLAMEPRESS) curve $< --size column -o $@

$(OUT)/%.tree.pdf: %.perf-report.txt | $(OUT)
	$(FLAMEPRESS) tree $< -o $@

$(OUT)/%.events.svg: %.events.md | $(OUT)
	$(FLAMEPRESS) $< --top 15 -o $@

$(OUT)/%.counters.svg: %.perf-stat.txt | $(OUT)
	$(FLAMEPRESS) $< -o $@

$(OUT)/%.waits.svg: %.latency-stats.txt | $(OUT)
	$(FLAMEPRESS) $< -o $@

# For a bug report. The first prerequisite is the baseline.
$(OUT)/regression.pdf: before.perf-script.gz after.perf-script.gz | $(OUT)
	$(FLAMEPRESS) report --baseline $^ -o $@

$(OUT):
	mkdir -p $@

.PHONY: all
