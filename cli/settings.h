/* All that a command line asks for. */
#pragma once

#include "analysis/selection/selection.h"
#include "layout/chart.h"
#include "parsers/common/reader.h"

typedef enum {
    COMMAND_FIGURE = 1 << 0,
    COMMAND_REPORT = 1 << 1,
    COMMAND_FOLD = 1 << 2,
    COMMAND_TABLE = 1 << 3,
    COMMAND_INFO = 1 << 4,
    COMMAND_CHECK = 1 << 5,
    COMMAND_SAVE = 1 << 6,
    COMMAND_RECORD = 1 << 7,
} Command;

typedef enum {
    OUTPUT_TEXT, /* also: --to was not given */
    OUTPUT_SVG,
    OUTPUT_PDF,
    OUTPUT_PNG,
    OUTPUT_DOT,
    OUTPUT_CSV,
    OUTPUT_MARKDOWN,
    OUTPUT_LATEX,
} OutputFormat;

/* Strings that options give are in `strings`. Zero means that an option was not given. */
typedef struct {
    Command command;
    const char *command_name; /* NULL if none was given */
    const Chart *chart;       /* NULL if it follows the input */
    GPtrArray *inputs;        /* or for `record`, the commands */
    GPtrArray *option_files;
    GArray *waiting_options; /* of those files, for a chart that is not known yet */
    double runs;             /* of `record` */
    double pid;
    GArray *percentiles; /* double */

    ReadOptions read;
    const char *baseline;
    bool merge;
    bool lines;
    double threshold;
    GArray *operations;        /* double */
    GPtrArray *symbol_folders; /* what `read` borrows */
    Selection selection;

    ChartOptions chart_options;
    GArray *highlight; /* `chart_options` borrows these three */
    GArray *categories;
    GArray *colors;
    const Size *size;
    double width;
    double height;
    const char *font;
    double font_size;
    double dpi;
    const Theme *theme;
    const char *title;
    const char *subtitle;
    GPtrArray *notes;
    GPtrArray *labels;
    bool bare;

    GPtrArray *outputs;
    OutputFormat to;
    bool svg_text;
    bool header;
    bool json;
    bool strict;
    bool quiet;
    bool help;
    bool version;

    GPtrArray *given;          /* const Option *, in the order of the command line */
    GString *reported_options; /* as they would be typed, for the last page of a report */
    GStringChunk *strings;
} Settings;

/* Every failure is a usage error. `settings` needs clearing either way. */
bool settings_parse(Settings *settings, int argc, char **argv, GError **error);
void settings_clear(Settings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Settings, settings_clear)

/* A shallow copy, as if the chart will honour the option files' --group-by and --sort. These decide
 * whether lines and times are kept, before the input has shown which chart suits it. */
Settings settings_for_reading(const Settings *settings);

/* Once the chart is known. Fails if the command line has an option that it cannot honour, and
 * applies those of the option files that it can. */
bool settings_fit_chart(Settings *settings, const Chart *chart, GError **error);

typedef struct {
    const char *name;
    Command command;
    const char *summary;
} CommandName;

/* The commands that are not charts. Ends with a NULL name. */
extern const CommandName COMMANDS[];
