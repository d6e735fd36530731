#include "layout/report/report.h"

#include "layout/common/wording.h"
#include "layout/report/contents.h"
#include "layout/report/sections.h"
#include "model/error.h"

/* The least of a page, in ems. */
#define MIN_WIDTH 44
#define MIN_HEIGHT 30
#define MIN_MARGIN 2.2

/* A chapter follows the one before on its page only if this part of it is free. */
#define ROOM_FOR_CHAPTER 0.5

/* No page should hold less. */
#define MIN_FILL 0.52

/* A chapter, with what is known of it before and after it is laid out. */
typedef struct {
    Chapter chapter;
    char *title;
    char *subtitle;
    Summary summary;
    size_t entry; /* blocks: in the contents, and its first */
    size_t opening;
} Plan;

/* The least part of a page in which a call graph is worth drawing, and is still bearable. */
#define ROOM_FOR_GRAPH 0.42
#define TIGHT_FOR_GRAPH 0.24

/* What can be varied to end a report well. */
typedef struct {
    double page_part; /* how much of each page is used */
    double graph_room;
    bool graph_is_early; /* it stands before the last tables */
    size_t max_bars;     /* 0 for as many as fit */
} Spacing;

static void clear_plan(gpointer data)
{
    Plan *plan = data;
    g_free(plan->title);
    g_free(plan->subtitle);
    summary_clear(&plan->summary);
}

static Plan plan_chapter(const Figure *figure, size_t index, SourceFiles *sources)
{
    const ChartInput input = {&figure->input.profiles[index], 1, figure->input.comparison};
    const Caption own = figure->input.count == 1 ? figure->caption : (Caption){0};
    return (Plan){
        {NULL, figure, input, input.profiles[0], .sources = sources},
        .title = own.title ? g_strdup(own.title) : wording_title(&input),
        .subtitle = own.subtitle ? g_strdup(own.subtitle) : wording_subtitle(&input, true),
        .summary = summary_of(&input, &figure->options, !own.title),
    };
}

static void add_profile_sections(const Chapter *chapter, size_t labels, Spacing spacing)
{
    if (chapter_has_calls(chapter))
        add_distribution(chapter);
    add_reversed_icicle(chapter);
    add_groups(chapter);
    add_wait_sites(chapter);
    add_functions(chapter);
    add_rows(chapter, labels);
    add_call_tree(chapter);
    if (spacing.graph_is_early)
        add_call_graph(chapter, chapter_room_or_page(chapter, spacing.graph_room));
    add_callers_and_callees(chapter);
    if (!spacing.graph_is_early)
        add_call_graph(chapter, chapter_room_before_ending(chapter, spacing.graph_room));
}

/* Only what bears on the change, and that first. */
static void add_comparison_sections(const Chapter *chapter, size_t labels, Spacing spacing)
{
    add_callers_and_callees(chapter);
    if (chapter_has_calls(chapter))
        add_distribution(chapter);
    add_call_tree(chapter);
    if (spacing.graph_is_early)
        add_call_graph(chapter, chapter_room_or_page(chapter, spacing.graph_room));
    add_functions(chapter);
    add_rows(chapter, labels);
    if (!spacing.graph_is_early)
        add_call_graph(chapter, chapter_room_before_ending(chapter, spacing.graph_room));
}

static void add_chapter(Plan *plan, Document *document, Spacing spacing, const char *options)
{
    Chapter *chapter = &plan->chapter;
    g_autoptr(Labeler) labeler = chart_input_labeler_new(&chapter->input, document->style);
    const double height = document->height;
    chapter->document = document;
    chapter->labeler = labeler;
    chapter->max_bars = spacing.max_bars;
    chapter->ending_height = measure_ending(chapter, options);
    if (document_room(document) < ROOM_FOR_CHAPTER * height)
        document_break_page(document);
    plan->opening = document->blocks->len;
    add_opening(chapter, plan->title, plan->subtitle, &plan->summary);
    const bool is_suite = chapter->profile->input->benchmarks != NULL;
    /* A flame graph and its bars have the whole first page. */
    document->height = chapter_has_calls(chapter) ? height : spacing.page_part * height;
    const size_t labels = is_suite ? 0 : add_main_charts(chapter, &plan->summary, 0);
    document->height = spacing.page_part * height;
    if (is_suite)
        add_suite_pages(chapter);
    else if (chapter->input.comparison)
        add_comparison_sections(chapter, labels, spacing);
    else
        add_profile_sections(chapter, labels, spacing);
    document->height = height;
    add_ending(chapter, options);
    chapter->labeler = NULL;
}

static void add_contents(Document *document, GArray *plans, const char *title, const char *subtitle)
{
    document_add(document,
                 (Block){draw_title(document, title, subtitle), .bookmark = g_strdup("Contents")});
    for (guint i = 0; i < plans->len; i++) {
        Plan *plan = &g_array_index(plans, Plan, i);
        g_autofree char *summary =
            g_strjoin(" ", plan->summary.lead->str, plan->summary.rest->str, NULL);
        plan->entry = contents_add_entry(document, plan->title, plan->subtitle, summary);
    }
}

static bool check_page(const Style *style, GError **error)
{
    g_autoptr(Document) document = document_new(style);
    const double font_size = style->font_size;
    if (document->width >= MIN_WIDTH * font_size && document->height >= MIN_HEIGHT * font_size)
        return true;
    return fail(error, ERROR_USAGE,
                "the page is too small for a report in %g pt type; give a larger --size or a "
                "smaller --font-size",
                font_size);
}

typedef struct {
    const Figure *figure;
    const Style *style;
    const char *title;
    const char *options;
    GArray *plans;
} ReportPlan;

static Document *lay_out(const ReportPlan *report, Spacing spacing)
{
    Document *document = document_new(report->style);
    GArray *plans = report->plans;
    if (plans->len > 1)
        add_contents(document, plans, report->title, report->figure->caption.subtitle);
    for (guint i = 0; i < plans->len; i++)
        add_chapter(&g_array_index(plans, Plan, i), document, spacing, report->options);
    document_settle(document);
    for (guint i = 0; plans->len > 1 && i < plans->len; i++)
        contents_link_entry(document, g_array_index(plans, Plan, i).entry,
                            g_array_index(plans, Plan, i).opening);
    return document;
}

/* A single page cannot be fuller than its input makes it. */
static double rate_pages(const Document *document)
{
    return document->page == 0 ? 1 : document_least_fill(document);
}

/* The listing repeats the bars of an input with no calls, so fewer bars may spare a second page. */
static Document *on_one_page(const ReportPlan *report)
{
    static const size_t fewer_bars[] = {20, 15, 10, 5};
    const Profile *first = report->figure->input.profiles[0];
    const bool can_shrink =
        report->plans->len == 1 && !first->input->benchmarks &&
        (profile_has_rows(first) ? !first->table->ordered : !profile_has_calls(first));
    for (size_t i = 0; can_shrink && i < G_N_ELEMENTS(fewer_bars); i++) {
        g_autoptr(Document) shorter = lay_out(report, (Spacing){1, .max_bars = fewer_bars[i]});
        if (shorter->page == 0)
            return g_steal_pointer(&shorter);
    }
    return NULL;
}

/* Another order or shorter pages move sections on, until none is left nearly alone. */
static Document *lay_out_evenly(const ReportPlan *report)
{
    static const Spacing spacings[] = {
        {1, ROOM_FOR_GRAPH, false, 0},   {1, TIGHT_FOR_GRAPH, false, 0},
        {1, ROOM_FOR_GRAPH, true, 0},    {0.9, TIGHT_FOR_GRAPH, false, 0},
        {0.8, ROOM_FOR_GRAPH, false, 0}, {0.8, TIGHT_FOR_GRAPH, true, 0},
        {0.7, ROOM_FOR_GRAPH, false, 0}, {0.6, ROOM_FOR_GRAPH, false, 0},
    };
    g_autoptr(Document) best = lay_out(report, spacings[0]);
    Document *single = best->page == 1 ? on_one_page(report) : NULL;
    if (single)
        return single;
    for (size_t i = 1; i < G_N_ELEMENTS(spacings) && rate_pages(best) < MIN_FILL; i++) {
        g_autoptr(Document) other = lay_out(report, spacings[i]);
        if (rate_pages(other) > rate_pages(best) && other->page <= best->page) {
            document_free(best);
            best = g_steal_pointer(&other);
        }
    }
    return g_steal_pointer(&best);
}

Scene *report_layout(const Figure *figure, const char *options, GError **error)
{
    Style style = *figure->style;
    style.size.margin = MAX(style.size.margin, MIN_MARGIN * style.font_size);
    if (!check_page(&style, error))
        return NULL;
    const char *folder = figure->options.source_folder;
    g_autoptr(SourceFiles) sources = folder ? source_files_new(folder) : NULL;
    g_autoptr(GArray) plans = g_array_new(false, false, sizeof(Plan));
    g_array_set_clear_func(plans, clear_plan);
    for (size_t i = 0; i < figure->input.count; i++) {
        const Plan plan = plan_chapter(figure, i, sources);
        g_array_append_val(plans, plan);
    }
    g_autofree char *own_title = wording_title(&figure->input);
    const char *title = figure->caption.title ? figure->caption.title : own_title;
    g_autoptr(Document) document =
        lay_out_evenly(&(ReportPlan){figure, &style, title, options, plans});
    return document_scene(document, title);
}
