/* The table of options, from which come parsing, --help and the test of the manual. */
#pragma once

#include "cli/settings.h"

typedef enum {
    GROUP_READ,
    GROUP_SELECT,
    GROUP_DRAW,
    GROUP_WRITE,
} OptionGroup;

typedef struct Option Option;
struct Option {
    const char *name;
    const char *argument; /* its name in the help, or the choices between `|`; NULL for a flag */
    const char *help;
    OptionGroup group;
    unsigned commands; /* Command: those that honour it */
    /* Returns false for a bad value; `error` may then say more than the option's name would. */
    bool (*apply)(Settings *settings, const Option *option, const char *value, GError **error);
    size_t field;           /* the offset in Settings, for an `apply` that serves several options */
    SupportedOptions needs; /* of the chart, where the command is one */
    char letter;
    bool is_unreported; /* it changes no content, or may hold what is private */
    /* It says what is measured, so a second value is a mistake. One that changes only the look may
     * be given again, and the last holds. */
    bool is_single;
    bool is_common; /* --help shows it with no command */
};

/* Ends with a NULL name. */
extern const Option OPTIONS[];

/* `chart` is NULL where the command is none, or the chart follows the input. */
bool option_is_for(const Option *option, Command command, const Chart *chart);

/* `spelling` is `--name` or `-n`. NULL if there is no such option. */
const Option *option_spelled(Span spelling);
