/* The text of --help, made from the tables of commands, options, sizes and formats. */
#pragma once

#include <glib.h>

void help_write(GString *out);
