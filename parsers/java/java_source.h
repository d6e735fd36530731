/* Where the source of a class of the JVM lies. */
#pragma once

#include "model/span.h"

/* `com/example/Foo.java` for `com.example.Foo$Inner`, or with `file_name`, which may be empty, that
 * file in the folder of the package. Empty for a class that was made at run time, such as
 * `jdk.proxy1.$Proxy0`. */
char *java_source_file(Span class_name, Span file_name);
