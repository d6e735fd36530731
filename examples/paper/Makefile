# A two-column evaluation page with every chart and a table. Needs pdflatex and booktabs.

FLAMEPRESS ?= flamepress
OUT ?= figures

DRAW = $(FLAMEPRESS) $(1) --options paper.options -o $@
EACH = ../each.perf-script.xz
BOTH = $(EACH) ../grouped.perf-script.xz --label each --label grouped
LOGS = ../latency/each ../latency/grouped
INPUTS = $(wildcard ../*.xz ../latency/*/* ../scaling.csv)

PARTS = flame icicle tree graph bars breakdown timeline distribution curve
$(OUT)/paper.pdf: paper.tex $(PARTS:%=$(OUT)/%.pdf) $(OUT)/latency.tex
	TEXINPUTS=$(OUT): pdflatex -interaction=batchmode -halt-on-error -output-directory $(OUT) $<
	TEXINPUTS=$(OUT): pdflatex -interaction=batchmode -halt-on-error -output-directory $(OUT) $<

$(PARTS:%=$(OUT)/%.pdf) $(OUT)/latency.tex: paper.options Makefile $(INPUTS) | $(OUT)

$(OUT)/flame.pdf:
	$(call DRAW,flame) $(EACH) --color-by category --legend none --height 92pt
$(OUT)/icicle.pdf:
	$(call DRAW,icicle) $(EACH) --metric cpu-clock --root =run_client --color-by category \
		--legend none --height 66pt
$(OUT)/tree.pdf:
	$(call DRAW,tree) $(EACH) --own-code --root =run_client --min-share 2 --height 130pt
$(OUT)/graph.pdf:
	$(call DRAW,graph) ../grouped.perf-script.xz --own-code --root =run_client --min-share 2 \
		--height 190pt
$(OUT)/bars.pdf:
	$(call DRAW,bars) $(EACH) --metric off-cpu --focus =run_client --top 4
$(OUT)/breakdown.pdf:
	$(call DRAW,breakdown) $(BOTH) --per 1000
$(OUT)/timeline.pdf:
	$(call DRAW,timeline) ../grouped.perf-script.xz --height 180pt
$(OUT)/distribution.pdf:
	$(call DRAW,distribution) $(LOGS) --height 124pt --log
$(OUT)/curve.pdf:
	$(call DRAW,curve) ../scaling.csv --height 100pt
$(OUT)/latency.tex:
	$(call DRAW,table) $(LOGS) --percentiles 50,90,99

$(OUT):
	mkdir -p $@
