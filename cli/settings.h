/* All that a command line asks for. */
#pragma once

#include "analysis/selection.h"
#include "layout/chart.h"
#include "parsers/common/reader.h"

typedef enum {
    COMMAND_FIGURE = 1 << 0,
    COMMAND_REPORT = 1 << 1,
    COMMAND_FOLD = 1 << 2,
    COMMAND_TABLE = 1 << 3,
    COMMAND_INFO = 1 << 4,
    COMMAND_CHECK = 1 << 5,
} Command;

typedef enum {
    OUTPUT_TEXT, /* also: --to was not given */
    OUTPUT_SVG,
    OUTPUT_PDF,
    OUTPUT_PNG,
    OUTPUT_DOT,
} OutputFormat;

/* Strings that options give are in `strings`. Zero means that an option was not given. */
typedef struct {
    Command command;
    const char *command_name; /* NULL if none was given */
    const Chart *chart;       /* NULL if it follows the input */
    GPtrArray *inputs;

    ReadOptions read;
    const char *baseline;
    bool merge;
    bool lines;
    double threshold;
    GArray *operations;        /* double */
    GPtrArray *symbol_folders; /* what `read` borrows */
    Selection selection;

    ChartOptions chart_options;
    GArray *highlight; /* `chart_options` borrows these two */
    GArray *categories;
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

/* Fails if an option was given that `chart` cannot honour. */
bool settings_check_chart(const Settings *settings, const Chart *chart, GError **error);

typedef struct {
    const char *name;
    Command command;
    const char *summary;
} CommandName;

/* The commands that are not charts. Ends with a NULL name. */
extern const CommandName COMMANDS[];
