/* Numbers written for people and for programs. No result depends on the locale. */
#pragma once

#include "model/units.h"

#include <glib.h>

/* Returned by value, so that it can stand in an argument list: printf("%s", number_x(1).text). */
typedef struct {
    char text[96];
} NumberText;

/* Joins such texts. What does not fit is cut between two characters. */
NumberText number_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "1234.5": at most 15 significant digits and no exponent. */
typedef struct {
    char text[352];
} PlainNumber;
PlainNumber number_plain(double value);

/* "1,234", "0.25": every whole digit, with fractions rounded for reading. */
NumberText number_grouped(double value);

/* "40k", "2.5M". */
NumberText number_short(double value);

/* "40k", "250 ms", "12.345 s", "25%": a round number of an axis, with every digit that it has. */
NumberText number_tick(double value, const char *unit);

/* As people say it: "1.18 s", "24.8 G cycles", "2,357 samples", "12 MiB". */
NumberText number_with_unit(double value, const char *unit);

/* For a column whose head names the unit: times and bytes as above, else number_grouped(). */
NumberText number_in_column(double value, const char *unit);

/* Whether number_in_column() writes the unit, as in "12 ms" and not in "1,200". */
bool number_shows_unit(const char *unit);

/* A function's weight in a column: "124 ms", "1,204", "9.20 G". The parts of a large `total` are
 * estimates from samples, so they get three digits. */
NumberText number_weight(double weight, const char *unit, double total);

/* "848 ± 63 ms", "1,204 ± 31": both rounded where the margin's digits end. With no margin (NAN or
 * 0), number_in_column(). */
NumberText number_with_margin(double value, double margin, const char *unit);

/* "32.7%", or "<0.1%" for a small share that is not zero. */
NumberText number_percent(double percent);

/* "+13.4", "−0.2", "0.0": a change of share in points, with a true minus sign. */
NumberText number_change(double percent);

/* "39 times", "2.4 times". */
NumberText number_times(double ratio);

/* A change of weight, as every chart writes it: "+13.4%". Past 100%, what went from `before` to
 * `after` reads "39 times", and past 200% what was under 1% of the total reads "38 times the
 * total". */
NumberText number_growth(double percent, double before, double after);

/* "+9.1 to +17.7"; empty if there is no interval. */
NumberText number_interval(double low, double high);

/* The interval of `percent` in the form that number_growth() gives it: also "31 to 47 times". */
NumberText number_growth_interval(double percent, double before, double after, double low,
                                  double high);
