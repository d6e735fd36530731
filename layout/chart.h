/* The charts. Adding one takes a descriptor, a line here and a row in chart.c.
 *
 * A chart draws only its body. layout/common/chart_block.h puts heading, legend and notes around
 * it, sets several inputs as panels, and lists the paths that a comparison lost. It may ask a chart
 * to draw again with less height once it knows how long the notes are. */
#pragma once

#include "analysis/comparison/comparison.h"
#include "analysis/graph/call_graph.h"
#include "analysis/groups/groups.h"
#include "analysis/selection/pattern.h"
#include "layout/common/labels.h"

typedef enum {
    COLOR_BY_DEFAULT, /* kind if the input tells any, else name */
    COLOR_BY_KIND,
    COLOR_BY_MODULE,
    COLOR_BY_NAME,
    COLOR_BY_CATEGORY,
} ColorBy;

typedef enum {
    COMPACT_AS_NEEDED,
    COMPACT_ALWAYS,
    COMPACT_NEVER,
} Compacting;

typedef enum {
    ORDER_WEIGHT, /* heaviest first, then by name */
    ORDER_NAME,
    ORDER_TIME,  /* for a flame chart */
    ORDER_INPUT, /* as they first came */
} SiblingOrder;

/* These two are in the order of the choices of their options. */
typedef enum { LEGEND_AS_NEEDED, LEGEND_SHOWN, LEGEND_NONE, LEGEND_ONLY } LegendChoice;
typedef enum { STYLE_DEFAULT, STYLE_TAIL, STYLE_CDF, STYLE_HISTOGRAM } DistributionStyle;

/* Whether the chart and its legend stand in one figure. */
static inline bool legend_is_with_chart(LegendChoice choice)
{
    return choice == LEGEND_AS_NEEDED || choice == LEGEND_SHOWN;
}

typedef struct {
    const char *name; /* of a category or a series */
    Color color;
} NamedColor;

/* All zeros are the defaults. */
typedef struct {
    const GArray *highlight; /* Pattern, or NULL */
    ColorBy color_by;
    SiblingOrder order;
    Compacting compacting;
    GroupBy group_by;
    const GArray
        *categories; /* Pattern, each with the category's name as its replacement; or NULL */
    double step;     /* of a timeline, in seconds */
    const char *source_folder; /* where a report may quote source lines from */
    const GArray *renames;     /* Pattern, which quoted text must not show; or NULL */
    const GArray *colors;      /* NamedColor, of which the first for a name holds; or NULL */
    LegendChoice legend;
    DistributionStyle style;
    bool shows_arguments; /* of a recorded command */
    bool log;
    bool normalize;        /* several inputs are set by their shares */
    double axis_max;       /* the weight that fills the axis */
    const char *axis_unit; /* that `axis_max` is in; NULL for the axis's own */
    double min_share;      /* in percent of the total */
    size_t top;
    /* What the user has said, and a chart must not decide otherwise. */
    bool has_metric;   /* so the other columns of a table are no series */
    bool has_unit;     /* by --unit or --better, which reach only the chosen column */
    bool has_subtitle; /* so no detail stands alone */
} ChartOptions;

/* Which of them a chart honours. Every chart honours `highlight`, `normalize` and `min_share`. */
typedef enum {
    SUPPORTS_COLOR_BY = 1 << 0,
    SUPPORTS_SORT = 1 << 1,
    SUPPORTS_COMPACT = 1 << 2,
    SUPPORTS_GROUP_BY = 1 << 3,
    SUPPORTS_LOG = 1 << 4,
    SUPPORTS_AXIS_MAX = 1 << 5,
    SUPPORTS_TOP = 1 << 6,
    SUPPORTS_CATEGORY = 1 << 7,
    SUPPORTS_STEP = 1 << 8,
    SUPPORTS_SORT_TIME = 1 << 9,
    SUPPORTS_STYLE = 1 << 10,
    SUPPORTS_X = 1 << 11,
} SupportedOptions;

/* What is drawn. All profiles, the baseline too, share one table of symbols, and those whose units
 * convert are in one unit. */
typedef struct {
    const Profile *const *profiles;
    size_t count;
    const Comparison *comparison; /* or NULL; if given, its `after` is the only profile */
} ChartInput;

/* The profiles (const Profile *) in the order in which they are shown: the baseline first. */
GPtrArray *chart_input_sides(const ChartInput *input);

/* Adds the profiles' notes (char *) of one kind. A note that not all have says whose it is. */
void chart_input_notes(const ChartInput *input, NoteKind kind, GPtrArray *notes);

/* A labeler that protects all the names of `input`. */
Labeler *chart_input_labeler_new(const ChartInput *input, const Style *style);

typedef struct {
    const Style *style;
    ChartInput input; /* one profile, unless the chart takes series */
    ChartOptions options;
    Labeler *labeler;
    double width;
    double height;            /* the most for the first part; at least four of the style's rows */
    double continued_height;  /* the most for each further part; 0 where there can be only one */
    bool fills;               /* the height is there anyway, so the chart should use it well */
    bool omits_gone;          /* another chart lists the paths that a comparison lost */
    const ChartInput *panels; /* all that share a legend, where `input` is one of them; or NULL */
} ChartRequest;

typedef struct {
    char *label;
    Paint paint;
    Drawing *key; /* a piece of a line, about its middle, in the place of a swatch; or NULL */
    double key_width;
} LegendEntry;

typedef struct {
    char *text;
    bool explains_mark; /* and so holds for any panel that has the mark */
} PlotNote;

typedef struct {
    GPtrArray *parts;     /* Drawing *, each with its origin at the top left and its height set */
    GArray *legend;       /* LegendEntry */
    GArray *notes;        /* PlotNote: what the chart left out, and how to read its marks */
    char *detail;         /* for the heading, after what was measured; or NULL */
    bool is_detail_alone; /* it stands in place of what was measured */
    bool needs_legend;    /* colour is all that names its parts, so even a bare figure has one */
    CallGraph *graph;     /* what a call graph shows, for export; else NULL */
} Plot;

Plot *plot_new(void);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

Drawing *plot_add_part(Plot *plot);

/* These three ignore a repeat. A note tells of the input, and an explanation of a mark. */
void plot_add_legend(Plot *plot, const char *label, Paint paint);
void plot_note(Plot *plot, const char *format, ...) G_GNUC_PRINTF(2, 3);
void plot_explain(Plot *plot, const char *text);

bool plot_has_note(const Plot *plot, const char *text);

/* "Shown: 5 of 12 curves", unless that is all. */
void plot_note_choice(Plot *plot, size_t shown, size_t count, const char *nouns);

/* Adds shrank, same and grew. */
void plot_add_change_legend(Plot *plot, const Theme *theme);

/* Hatches the paint of what the baseline lacks, and adds that to the legend. */
Paint plot_mark_new(Plot *plot, const Theme *theme, Paint paint);

typedef struct {
    const char *name;
    const char *summary;
    unsigned supported_options;
    bool needs_times;
    bool needs_durations;
    /* It draws rates or values, and not weights. So it converts `axis_max` itself, and shows both
     * sides of a comparison with no figures of change. */
    bool has_own_axis;
    bool takes_series; /* it draws several inputs itself, and the gone rows of a comparison */
    /* Fails if the input cannot be drawn so, with a message that starts with the input's name and
     * names a chart that would work. */
    bool (*check)(const ChartInput *input, const ChartOptions *options, GError **error);
    /* Adds at least one part to `plot`. */
    void (*draw)(const ChartRequest *request, Plot *plot);
} Chart;

extern const Chart bars_chart;
extern const Chart breakdown_chart;
extern const Chart curve_chart;
extern const Chart distribution_chart;
extern const Chart flame_chart;
extern const Chart graph_chart;
extern const Chart icicle_chart;
extern const Chart timeline_chart;
extern const Chart tree_chart;

/* Ends with NULL. */
extern const Chart *const CHARTS[];

/* `flame` for stacks; `distribution` for histograms and lists of values; `bars` for other tables,
 * latency and profiles with no call chains. */
const Chart *chart_for(const ChartInput *input);

/* Brings `axis_max` to `unit`, in which `total` is the whole or NAN. Fails if it does not convert.
 */
bool chart_options_convert_axis(ChartOptions *options, const char *unit, double total,
                                GError **error);

/* The paint that --color gives to `name`, else `paint`. A grey theme keeps its own. */
Paint chart_paint_of(const ChartRequest *request, const char *name, Paint paint);

/* Sets the detail of the heading, and has it stand alone unless the heading holds a verdict or the
 * user's own words. Takes `text`. */
void plot_describe(Plot *plot, const ChartRequest *request, char *text);

/* The check of a chart that needs stacks. */
bool chart_check_stacks(const ChartInput *input, const ChartOptions *options, GError **error);

/* Starts the tooltips of one chart in a part, with what is needed to read the picture back. */
void chart_begin_tooltips(Drawing *drawing, const char *chart_name, const Profile *profile);
