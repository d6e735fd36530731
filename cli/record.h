/* `flamepress record`: runs commands under perf, and puts their recordings in place once all have
 * succeeded. */
#pragma once

#include "cli/settings.h"

/* After a failure old recordings are as they were, and no process of the commands is left. After
 * Ctrl-C the same holds, and the program then dies of that signal. */
bool record_run(const Settings *settings, GError **error);
