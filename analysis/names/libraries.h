/* Tells the program's own code from libraries, where no module does: in Python, Ruby, JavaScript,
 * Go and Java, and in the standard templates of C++ and Rust. */
#pragma once

#include "model/profile.h"

/* Sets the kinds of the profile's frames, as far as their names and files tell. */
void libraries_mark(Profile *profile);

/* A function that is not known to be a library's, a runtime's or the kernel's. */
bool symbol_is_own_code(const Symbol *symbol);

/* Python's import machinery, which also runs third parties' code before the program starts. */
bool symbol_is_module_loader(const Symbol *symbol);

/* What Go's runtime makes a running function seem to call, in order to stop it. */
bool symbol_is_preemption(const Symbol *symbol);
