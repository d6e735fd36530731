/* The `apply` functions of cli/options.h: each reads one kind of value into the settings. */
#pragma once

#include "cli/options.h"

typedef bool ApplyValue(Settings *settings, const Option *option, const char *value,
                        GError **error);

/* These set the option's `field`, whose type each names. */
ApplyValue set_flag;     /* bool */
ApplyValue set_path;     /* const char *, as it is */
ApplyValue set_folder;   /* const char *: one that exists */
ApplyValue set_text;     /* const char *, cleaned */
ApplyValue add_path;     /* GPtrArray * */
ApplyValue add_text;     /* GPtrArray * */
ApplyValue add_pattern;  /* GArray * */
ApplyValue set_positive; /* double */
ApplyValue set_count;    /* double: a whole number from 1 */
ApplyValue add_positive; /* GArray *, of double */
ApplyValue set_length;   /* double, in points */
ApplyValue set_choice;   /* an enum whose values from 1 are the option's choices */

ApplyValue add_rename;
ApplyValue add_category;
ApplyValue add_color;
ApplyValue set_axis_max;
ApplyValue set_percentiles;
ApplyValue set_format;
ApplyValue set_decimal_mark;
ApplyValue set_window;
ApplyValue set_jobs;
ApplyValue set_top;
ApplyValue set_min_share;
ApplyValue set_threshold;
ApplyValue set_size;
ApplyValue set_font_size;
ApplyValue set_theme;
ApplyValue set_order;
ApplyValue set_compacting;
