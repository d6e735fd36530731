/* The text of --help, made from the tables of commands, options, sizes and formats. */
#pragma once

#include "cli/settings.h"

/* After a command, all the options that it takes; else the commands and the common options. */
void help_write(const Settings *settings, GString *out);
