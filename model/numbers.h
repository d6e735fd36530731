/* Numbers written for people and for programs. No result depends on the locale. */
#pragma once

#include "model/units.h"

/* Returned by value, so that it can stand in an argument list: printf("%s", number_x(1).text). */
typedef struct {
    char text[96];
} NumberText;

/* "1234.5": at most 15 significant digits and no exponent. */
typedef struct {
    char text[352];
} PlainNumber;
PlainNumber number_plain(double value);

/* "1,234", "0.25": every whole digit, with fractions rounded for reading. */
NumberText number_grouped(double value);

/* "40k", "2.5M": for the ticks of an axis. */
NumberText number_short(double value);

/* As people say it: "1.18 s", "24.8 G cycles", "2,357 samples", "12 MiB". */
NumberText number_with_unit(double value, const char *unit);

/* For a column whose head names the unit: times and bytes as above, else number_grouped(). */
NumberText number_in_column(double value, const char *unit);

/* "32.7%", or "<0.1%" for a small share that is not zero. */
NumberText number_percent(double percent);

/* "+13.4", "−0.2", "0.0": a change in percent, with a true minus sign. */
NumberText number_change(double percent);

/* "39 times", "2.4 times". */
NumberText number_times(double ratio);
