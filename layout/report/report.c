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

/* A chapter, with what is known of it before and after it is laid out. */
typedef struct {
    Chapter chapter;
    char *title;
    char *subtitle;
    Summary summary;
    size_t entry; /* blocks: in the contents, and its first */
    size_t opening;
} Plan;

static void clear_plan(gpointer data)
{
    Plan *plan = data;
    labeler_free(plan->chapter.labeler);
    g_free(plan->title);
    g_free(plan->subtitle);
    summary_clear(&plan->summary);
}

static Plan plan_chapter(Document *document, const Figure *figure, size_t index,
                         SourceFiles *sources, size_t max_bars)
{
    const ChartInput input = {&figure->input.profiles[index], 1, figure->input.comparison};
    const Caption own = figure->input.count == 1 ? figure->caption : (Caption){0};
    return (Plan){
        {document, figure, input, input.profiles[0],
         chart_input_labeler_new(&input, document->style), sources, max_bars},
        .title = own.title ? g_strdup(own.title) : wording_title(&input),
        .subtitle = own.subtitle ? g_strdup(own.subtitle) : wording_subtitle(&input, true),
        .summary = summary_of(&input, &figure->options, !own.title),
    };
}

static void add_profile_sections(const Chapter *chapter, size_t labels)
{
    const Document *document = chapter->document;
    add_reversed_icicle(chapter);
    add_groups(chapter);
    add_wait_sites(chapter);
    add_functions(chapter);
    add_rows(chapter, labels);
    add_call_tree(chapter);
    /* Where the graph needs a new page, the tables that can be split fill this one. */
    const bool graph_waits =
        chapter_room_or_page(chapter, ROOM_FOR_GRAPH) > document_room(document) &&
        document_room(document) > 0.25 * document->height;
    if (!graph_waits)
        add_call_graph(chapter);
    add_callers_and_callees(chapter);
    if (graph_waits)
        add_call_graph(chapter);
}

/* Only what bears on the change, and that first. */
static void add_comparison_sections(const Chapter *chapter, size_t labels)
{
    add_callers_and_callees(chapter);
    add_call_tree(chapter);
    add_call_graph(chapter);
    add_functions(chapter);
    add_rows(chapter, labels);
}

static void add_chapter(Plan *plan, const char *options)
{
    const Chapter *chapter = &plan->chapter;
    Document *document = chapter->document;
    if (document_room(document) < ROOM_FOR_CHAPTER * document->height)
        document_break_page(document);
    plan->opening = document->blocks->len;
    const size_t labels = add_first_page(chapter, plan->title, plan->subtitle, &plan->summary);
    add_large_flame(chapter, labels);
    (chapter->input.comparison ? add_comparison_sections : add_profile_sections)(chapter, labels);
    add_notes(chapter);
    add_source(chapter, options);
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

static bool check_page(const Document *document, GError **error)
{
    const double font_size = document->style->font_size;
    if (document->width >= MIN_WIDTH * font_size && document->height >= MIN_HEIGHT * font_size)
        return true;
    return fail(error, ERROR_USAGE,
                "the page is too small for a report in %g pt type; give a larger --size or a "
                "smaller --font-size",
                font_size);
}

static Scene *lay_out(const Figure *figure, const char *options, size_t max_bars, GError **error)
{
    Style style = *figure->style;
    style.size.margin = MAX(style.size.margin, MIN_MARGIN * style.font_size);
    g_autoptr(Document) document = document_new(&style);
    if (!check_page(document, error))
        return NULL;
    const char *folder = figure->options.source_folder;
    g_autoptr(SourceFiles) sources = folder ? source_files_new(folder) : NULL;
    g_autoptr(GArray) plans = g_array_new(false, false, sizeof(Plan));
    g_array_set_clear_func(plans, clear_plan);
    for (size_t i = 0; i < figure->input.count; i++) {
        const Plan plan = plan_chapter(document, figure, i, sources, max_bars);
        g_array_append_val(plans, plan);
    }
    g_autofree char *own_title = wording_title(&figure->input);
    const char *title = figure->caption.title ? figure->caption.title : own_title;
    if (plans->len > 1)
        add_contents(document, plans, title, figure->caption.subtitle);
    for (guint i = 0; i < plans->len; i++)
        add_chapter(&g_array_index(plans, Plan, i), options);
    document_settle(document);
    for (guint i = 0; plans->len > 1 && i < plans->len; i++)
        contents_link_entry(document, g_array_index(plans, Plan, i).entry,
                            g_array_index(plans, Plan, i).opening);
    return document_scene(document, title);
}

/* The listing repeats the bars of an input with no calls, so fewer bars may spare a second page. */
Scene *report_layout(const Figure *figure, const char *options, GError **error)
{
    static const size_t fewer_bars[] = {20, 15, 10};
    g_autoptr(Scene) scene = lay_out(figure, options, 0, error);
    const Profile *first = figure->input.profiles[0];
    const bool can_shrink =
        scene && scene->pages->len == 2 && figure->input.count == 1 &&
        (profile_has_rows(first) ? !first->table->ordered : !profile_has_calls(first));
    for (size_t i = 0; can_shrink && i < G_N_ELEMENTS(fewer_bars); i++) {
        g_autoptr(Scene) shorter = lay_out(figure, options, fewer_bars[i], NULL);
        if (shorter->pages->len == 1)
            return g_steal_pointer(&shorter);
    }
    return g_steal_pointer(&scene);
}
