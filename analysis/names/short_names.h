/* The shorter forms of a function's name in C, C++, Rust, Go, Java, Python and JavaScript. */
#pragma once

#include <glib.h>

/* The name as people write it: `io.netty.Foo.read` for the JVM's `Lio/netty/Foo;.read(I)V`,
 * `do_command` for DTrace's "mysqld`do_command", `__libc_write` for
 * `__GI___libc_write@@GLIBC_2.2.5`. */
char *written_name(const char *name);

/* The forms (char *) of `name`, longest first. They start with the name itself and lead to
 * written_name(), which then loses in turn: compiler suffixes, hashes and folders; arguments;
 * template arguments; leading namespaces. */
GPtrArray *short_names(const char *name);

/* What all instances of a template share, or NULL if `name` is no instance. */
char *template_name(const char *name);

/* short_names() for one of several instances, which only their template arguments tell apart. The
 * shortest form has no namespaces, and the first template argument: `vector<Order…>::push_back`. */
GPtrArray *instance_names(const char *name);
