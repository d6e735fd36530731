/* The call graph: chooses the functions, has them drawn, and says what was left out. */
#include "layout/graph/edge_labels.h"
#include "layout/graph/fitting.h"
#include "layout/graph/picture.h"
#include "model/error.h"

#include <math.h>

enum { MAX_FUNCTIONS = 60 };

/* In ems, under the last rank. */
#define BOTTOM_MARGIN 0.4

static ShortlistRequest shortlist_request(const ChartRequest *request, const JoinedProfile *joined)
{
    const Profile *profile = request->input.profiles[0];
    const ChartOptions *options = &request->options;
    const bool is_chosen = options->min_share > 0 || options->top > 0;
    return (ShortlistRequest){profile,
                              request->input.comparison,
                              options->highlight,
                              is_chosen ? profile->total * options->min_share / 100 : (double)NAN,
                              options->top > 0 ? options->top : MAX_FUNCTIONS,
                              joined};
}

static FunctionCounts count_hidden(const FunctionCounts *all, const CallGraph *graph)
{
    FunctionCounts shown = {0};
    for (size_t i = 0; i < graph->function_count; i++)
        function_counts_add(&shown, &graph->functions[i]);
    /* Sums in different orders leave dust, which must not read as a small share. */
    const double self = all->self - shown.self > 1e-12 * all->self ? all->self - shown.self : 0;
    return (FunctionCounts){all->functions - shown.functions, self, all->commands - shown.commands,
                            all->highlights - shown.highlights};
}

static void note_left_out(const FunctionCounts *all, const CallGraph *graph, Plot *plot)
{
    const FunctionCounts hidden = count_hidden(all, graph);
    if (hidden.highlights > 0)
        plot_note(plot, "There is no room for %s of %s highlighted functions.",
                  number_grouped((double)hidden.highlights).text,
                  number_grouped((double)all->highlights).text);
    g_autoptr(GString) parts = g_string_new(NULL);
    if (hidden.functions > 0)
        g_string_append_printf(parts, ", %s of %s functions (self %s)",
                               number_grouped((double)hidden.functions).text,
                               number_grouped((double)all->functions).text,
                               number_percent(profile_share(graph->profile, hidden.self)).text);
    if (hidden.commands > 0)
        g_string_append_printf(parts, ", %s command%s",
                               number_grouped((double)hidden.commands).text,
                               hidden.commands == 1 ? "" : "s");
    if (graph->dropped_count > 0)
        g_string_append_printf(
            parts, ", %s %s%s)", number_grouped((double)graph->dropped_count).text,
            graph->dropped_count == 1 ? "arrow (" : "arrows (the widest ",
            number_percent(profile_share(graph->profile, graph->heaviest_dropped)).text);
    if (parts->len > 0)
        plot_note(plot, "Left out:%s.", parts->str + 1);
}

static void note_marks(const GraphLayout *layout, Plot *plot)
{
    const CallGraph *graph = layout->graph;
    bool has_dots = false;
    for (size_t i = 0; i < graph->call_count; i++)
        has_dots |= graph->calls[i].is_indirect;
    bool has_unplaced = false;
    bool has_cause = false;

    for (size_t i = 0; i < graph->function_count; i++) {
        has_unplaced |= !graph->functions[i].is_placed;
        has_cause |= graph->functions[i].is_cause;
    }
    if (graph->comparison)
        plot_note(plot, "Boxes give the share after, then the change%s.",
                  has_cause ? "; the framed one is the cause" : "");

    const char *dots = profile_has_estimated_stacks(graph->profile)
                           ? "Dotted ones skip functions, and are estimated."
                           : "Dotted ones skip functions.";
    if (layout->edge_count > 0)
        plot_explain(plot, "Wider arrows carry more.");
    if (has_dots)
        plot_explain(plot, dots);
    if (has_unplaced)
        plot_explain(plot, "A box by itself is in no call chain of the input.");
    if (layout->box_count < graph->function_count)
        plot_explain(plot, graph->profile->is_reversed ? "In a pile, each calls the one above."
                                                       : "In a pile, each calls the one below.");
}

static void draw_graph(const ChartRequest *request, Plot *plot)
{
    /* The figures of a comparison, and the calls that an input states, are those of single frames.
     */
    const Profile *profile = request->input.profiles[0];
    const bool joins = !request->input.comparison && !profile_has_estimated_stacks(profile);
    JoinedProfile *joined = joins ? joined_profile_new(profile, request->options.highlight) : NULL;
    ChartRequest within = *request;
    if (joined)
        within.input.profiles = (const Profile *const *)&joined->profile;
    g_autoptr(Shortlist) shortlist = shortlist_new(shortlist_request(&within, joined));
    const double margin = style_snap(request->style, BOTTOM_MARGIN * request->style->font_size);
    within.height -= margin;
    g_auto(Fit) fit = fit_graph(&within, shortlist);
    GraphLayout *layout = fit.layout;
    layout_finish(layout, within.height, request->fills);

    Drawing *drawing = plot_add_part(plot);
    drawing->height =
        request->fills ? request->height : fmin(layout_height(layout) + margin, request->height);
    picture_draw(layout, request, drawing, plot);
    edge_labels_draw(layout, drawing);
    note_left_out(&shortlist->counts, fit.graph, plot);
    note_marks(layout, plot);
    fit.graph->joined = joined;
    plot->graph = g_steal_pointer(&fit.graph);
}

static bool check_graph(const ChartInput *input, const ChartOptions *options, GError **error)
{
    if (!chart_check_stacks(input, options, error))
        return false;
    if (options->top > MAX_SHORTLIST)
        return fail(error, ERROR_USAGE, "a call graph shows at most %d functions; lower --top",
                    MAX_SHORTLIST);
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (!profile_has_calls(profile) || !(tree_total(profile->tree) > 0))
            return fail(error, ERROR_INPUT,
                        "%s: has no calls from one function to another; draw it with `bars`",
                        profile->input->name);
    }
    return true;
}

const Chart graph_chart = {
    .name = "graph",
    .summary = "call graph: a box for each function, an arrow for each call",
    .supported_options = SUPPORTS_TOP,
    .check = check_graph,
    .draw = draw_graph,
};
