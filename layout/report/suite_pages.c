/* A suite: one chart of all its benchmarks, and a page for each cause. */
#include "analysis/comparison/suite.h"
#include "analysis/comparison/verdict_text.h"
#include "layout/common/heading.h"
#include "layout/common/wording.h"
#include "layout/report/listing.h"
#include "layout/report/sections.h"

enum {
    MAX_PAGES = 8,
    MAX_CHART_PAGES = 5,
    MAX_LISTED_CAUSES = 12,
    MAX_BARS_OF_CAUSE = 10,
};

/* Times the style's font size. */
#define CAUSE_TITLE_SCALE 1.8
#define CAUSE_LEAD_SCALE 1.25

/* A cause follows the section before on its page only if this part of it is free. */
#define ROOM_FOR_CAUSE 0.44

/* Those that moved come first, so a suite too long for its pages loses only quiet ones. */
static void add_benchmarks(const Chapter *chapter)
{
    const Document *document = chapter->document;
    ChartBlock block = chapter_chart_block(chapter, &bars_chart, "Benchmarks", NULL,
                                           chapter_room_or_page(chapter, 0));
    size_t *top = &block.request.options.top;
    block.request.continued_height = document->height;
    *top = *top > 0 ? *top : chapter->profile->table->rows->len;
    g_autoptr(Plot) plot = chapter_draw(&block);
    while (plot && plot->parts->len > MAX_CHART_PAGES) {
        *top = *top * (2 * MAX_CHART_PAGES - 1) / (2 * (size_t)plot->parts->len);
        plot_free(plot);
        plot = chapter_draw(&block);
    }
    if (plot)
        document_add_section(chapter->document, plot->parts, block.title);
}

static const SharedCause *cause_at(const Suite *suite, size_t index)
{
    return &g_array_index(suite->causes, SharedCause, index);
}

static void list_causes(const Chapter *chapter, const Suite *suite)
{
    g_autoptr(Listing) listing = listing_new(chapter->document->style);
    listing_add_column(listing, "cause", LISTED_TEXT);
    listing_add_column(listing, "line", LISTED_LABEL);
    listing_add_column(listing, "benchmarks", LISTED_NUMBER);
    listing_add_column(listing, "most in", LISTED_LABEL);
    listing_add_column(listing, "change", LISTED_NUMBER);
    const guint count = MIN(suite->causes->len, MAX_LISTED_CAUSES);
    for (guint i = 0; i < count; i++) {
        const SharedCause *shared = cause_at(suite, i);
        const Comparison *comparison = shared->benchmark->comparison;
        const Change change = shared->cause->change;
        g_autofree char *label = cause_label(comparison, shared->cause);
        g_autofree char *line = cause_line(shared->cause);
        listing_add(listing, label);
        listing_add(listing, line);
        listing_add(listing, number_grouped((double)shared->count).text);
        listing_add(listing, shared->benchmark->name);
        listing_add_styled(listing, comparison_change_text(comparison, change).text,
                           theme_change_ink(chapter->document->style->theme, change.cost),
                           FACE_REGULAR);
    }
    const char *meaning = isnan(cause_at(suite, 0)->benchmark->comparison->total.percent)
                              ? "A change is in % of its own value before."
                              : "A change is in % of that benchmark's total before.";
    const NumberText subtitle =
        count < suite->causes->len
            ? number_printf("The %u most widespread of %u. %s", count, suite->causes->len, meaning)
            : number_printf("The most widespread first. %s", meaning);
    Drawing *drawing = chapter_heading(chapter, "Causes", subtitle.text);
    g_autoptr(Drawing) rows = listing_draw(listing, chapter->document->width,
                                           chapter->document->height - drawing->height);
    drawing_place(drawing, rows, (Point){0, drawing->height});
    document_add(chapter->document, (Block){drawing, document_section_gap(chapter->document),
                                            g_strdup("Causes"), .is_nested = true});
}

static Drawing *draw_cause_title(const Chapter *chapter, const SharedCause *shared,
                                 const char *title)
{
    const Comparison *comparison = shared->benchmark->comparison;
    g_autofree char *evidence = verdict_evidence(comparison);
    g_autoptr(GString) subtitle = g_string_new(NULL);
    if (shared->count > 1)
        g_string_printf(subtitle, "A cause in %zu benchmarks, shown in %s", shared->count,
                        shared->benchmark->name);
    else
        g_string_printf(subtitle, "A cause in %s alone", shared->benchmark->name);
    wording_append(subtitle, evidence);
    const Heading heading = {title, subtitle->str, NULL, CAUSE_TITLE_SCALE};
    return heading_draw(chapter->document->style, &heading, chapter->document->width);
}

static bool is_first_in_its_benchmark(const Suite *suite, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (cause_at(suite, i)->benchmark == cause_at(suite, index)->benchmark)
            return false;
    }
    return true;
}

/* The further causes that changed the same benchmark most would have the same charts. */
static Summary summarize_page(const Suite *suite, size_t index)
{
    const Benchmark *benchmark = cause_at(suite, index)->benchmark;
    const Summary summary = summary_of_cause(benchmark->comparison, cause_at(suite, index)->cause);
    for (size_t i = index + 1; i < suite->causes->len; i++) {
        const SharedCause *other = cause_at(suite, i);
        if (other->benchmark != benchmark)
            continue;
        g_autofree char *sentence = cause_sentence(benchmark->comparison, other->cause, true);
        g_string_append_printf(summary.rest, "%sAlso, %s.", summary.rest->len > 0 ? " " : "",
                               sentence);
    }
    return summary;
}

static bool has_room_for_cause(const Document *document, double reserve)
{
    return document_room(document) - reserve >= ROOM_FOR_CAUSE * document->height;
}

/* As the first page of that benchmark's own comparison would have it. */
static void add_cause(const Chapter *whole, const Suite *suite, size_t index, double reserve)
{
    Document *document = whole->document;
    const SharedCause *shared = cause_at(suite, index);
    const Comparison *comparison = shared->benchmark->comparison;
    Chapter chapter = *whole;
    chapter.input = (ChartInput){&comparison->after, 1, comparison};
    chapter.profile = comparison->after;
    g_autoptr(Labeler) labeler = chart_input_labeler_new(&chapter.input, document->style);
    chapter.labeler = labeler;
    chapter.max_bars = MAX_BARS_OF_CAUSE;
    g_auto(Summary) summary = summarize_page(suite, index);
    char *title = cause_label(comparison, shared->cause);
    Drawing *drawing = draw_cause_title(&chapter, shared, title);
    draw_summary(drawing, document, &summary, CAUSE_LEAD_SCALE);
    if (!has_room_for_cause(document, reserve))
        document_break_page(document);
    document_add(document,
                 (Block){drawing, 1.5 * document_section_gap(document), title, .is_nested = true});
    add_main_charts(&chapter, &summary, reserve);
}

/* The last leaves room for the ending. */
static void add_causes(const Chapter *chapter, const Suite *suite, size_t last_page)
{
    const Document *document = chapter->document;
    size_t last = 0;
    for (size_t i = 0; i < suite->causes->len; i++)
        last = is_first_in_its_benchmark(suite, i) ? i : last;
    for (size_t i = 0; i < suite->causes->len && document->page < last_page; i++) {
        const bool is_last = i == last || document->page + 1 == last_page;
        if (is_first_in_its_benchmark(suite, i))
            add_cause(chapter, suite, i, is_last ? chapter->ending_height : 0);
    }
}

/* With no baseline, the first sentence that each benchmark's own report would have. */
static void list_splits(const Chapter *chapter, size_t last_page)
{
    Document *document = chapter->document;
    const GPtrArray *benchmarks = chapter->profile->input->benchmarks;
    g_autoptr(Listing) listing = listing_new(document->style);
    listing_add_column(listing, "benchmark", LISTED_LABEL);
    listing_add_column(listing, "its split", LISTED_TEXT);
    size_t count = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const Input *input = benchmarks->pdata[i];
        if (!input)
            continue;
        const ChartInput own = {(const Profile *[]){input_profile(input)}, 1, NULL};
        g_auto(Summary) summary = summary_of(&own, &chapter->figure->options, false);
        listing_add(listing, input->name);
        listing_add(listing, summary.lead->str);
        count++;
    }
    if (count == 0)
        return;
    const double room = 0.9 * (double)(last_page - document->page) * document->height;
    const size_t kept = listing_fit(listing, document, room - chapter->ending_height);
    const NumberText part = number_printf("The first %zu of %zu.", kept, count);
    const char *title = "Each benchmark";
    listing_add_to(listing, document,
                   chapter_heading(chapter, title, kept < count ? part.text : NULL), title);
}

void add_suite_pages(const Chapter *chapter)
{
    const Comparison *comparison = chapter->input.comparison;
    const size_t last_page = chapter->document->page + MAX_PAGES - 1;
    add_benchmarks(chapter);
    if (!comparison) {
        list_splits(chapter, last_page);
        return;
    }
    /* A single cause needs no list, unless it leaves the rest of this page free. */
    const guint count = comparison->suite->causes->len;
    if (count > 1 || (count == 1 && !has_room_for_cause(chapter->document, chapter->ending_height)))
        list_causes(chapter, comparison->suite);
    add_causes(chapter, comparison->suite, last_page);
}
