/* The part of a report that is about one input, or one comparison. */
#pragma once

#include "analysis/names/sentence_name.h"
#include "layout/common/chart_block.h"
#include "layout/figure.h"
#include "layout/report/document.h"
#include "layout/report/source_files.h"

/* Times the style's font size. */
#define SECTION_TITLE_SCALE 1.35

/* With its heading and notes, a chart in fewer rows says too little. */
enum { MIN_CHART_ROWS = 12 };

typedef struct {
    Document *document;
    const Figure *figure;
    ChartInput input;
    const Profile *profile; /* the input's only one */
    Labeler *labeler;       /* so that a label means the same function in every chart */
    SourceFiles *sources;   /* those under --source, or NULL */
    size_t max_bars;        /* unless --top says; 0 where no room has to be saved */
    double ending_height;   /* of its Notes and Source, with the gap above them */
} Chapter;

/* Whether there is anything for a flame graph, a tree or a call graph to show. */
bool chapter_has_calls(const Chapter *chapter);

/* True for a comparison in which no function's own weight and no row moved. */
bool chapter_is_unchanged(const Chapter *chapter);

/* The heading of a section that is no chart. `subtitle` may be NULL. */
Drawing *chapter_heading(const Chapter *chapter, const char *title, const char *subtitle);

/* A chart of the chapter's input with the user's options, as a section that takes at most
 * `height`. The caller may change it before it is drawn. */
ChartBlock chapter_chart_block(const Chapter *chapter, const Chart *chart, const char *title,
                               const char *subtitle, double height);

/* The room on this page if that is at least `min_part` of a page, else a whole page. */
double chapter_room_or_page(const Chapter *chapter, double min_part);

/* The same for the last section before the ending, which is to fit under it. */
double chapter_room_before_ending(const Chapter *chapter, double min_part);

/* Adds the chart as a section, if it suits the input and the height. Returns how many frames, bars
 * or boxes it names. */
size_t chapter_add_chart(const Chapter *chapter, const ChartBlock *block);

/* NULL if the chart does not suit the input, or the height. */
Plot *chapter_draw(const ChartBlock *block);
