#include "analysis/names/short_names.h"

#include "analysis/names/frame_names.h"

#define HEX_DIGITS "0123456789abcdef"
#define ANONYMOUS "(anonymous namespace)"

/* No label has room for the namespaces before these. */
enum { MAX_NAMESPACES = 8 };

/* The length of the compiler's addition that starts at `at`, or 0. */
static size_t suffix_length(Span text)
{
    const char *at = text.data;
    const size_t of_build = build_suffix_length(text);
    if (of_build > 0)
        return of_build;
    if (strncmp(at, "[abi:", 5) == 0)
        return strcspn(at, "]") + (strchr(at, ']') != NULL);
    if (strncmp(at, "/0x", 3) == 0) /* a Java lambda's address */
        return 3 + strspn(at + 3, HEX_DIGITS);
    if (g_str_equal(at, " (inlined)"))
        return strlen(at);
    return strncmp(at, ANONYMOUS "::", strlen(ANONYMOUS "::")) == 0 ? strlen(ANONYMOUS "::") : 0;
}

static char *without_suffixes(const char *name)
{
    GString *shorter = g_string_new(NULL);
    const Span whole = span_of(name);
    for (const char *at = name; *at;) {
        const size_t length = suffix_length(span_from(whole, at));
        if (length == 0)
            g_string_append_c(shorter, *at);
        at += MAX(length, 1);
    }
    return g_string_free(shorter, false);
}

/* Where `(lib/cart.py:12)` or `/srv/cart.js:12:3` starts, after its space; or NULL. */
static const char *source_location(const char *name)
{
    const char *space = strrchr(name, ' ');
    if (!space || space == name || strstr(space, "::") || strpbrk(space + 1, "<>&*,"))
        return NULL;
    const char *colon = strrchr(space, ':');
    const bool has_line = colon && g_ascii_isdigit(colon[1]);
    return has_line || (space[1] == '(' && strchr(space, '.')) ? space + 1 : NULL;
}

static char *without_folders(const char *name)
{
    const char *location = source_location(name);
    const char *slash = location ? strrchr(location, '/') : NULL;
    if (!slash)
        return g_strdup(name);
    return g_strdup_printf("%.*s%s", (int)(location - name) + (*location == '('), name, slash + 1);
}

static bool is_source_extension(const char *text)
{
    return word_is_listed(" c cc cpp cs go h java js jsx lua php pm py rb rs ts tsx ",
                          (Span){text, strcspn(text, ": ")});
}

/* Where the method starts in `java/util/Map.get`, after the class that ends at `*class_end`; or
 * NULL. Agents and folding scripts join the two in several ways. A plain dot is told from that of
 * Go's `net/http.Get` by the capital of the class. */
static const char *jvm_method(const char *name, const char **class_end)
{
    const char *end = name + strcspn(name, ";:.( ");
    const char *method = end + strspn(end, ";:.");
    const char *slash = memrchr(name, '/', (size_t)(end - name));
    if (!slash || !g_ascii_isalpha(*name) || !(is_identifier_byte(*method) || *method == '<'))
        return NULL;
    *class_end = end;
    if (method >= end + 2)
        return method;
    const bool follows_class =
        *end == '.' && (g_ascii_isupper(slash[1]) || strstr(name, "$$Lambda"));
    return follows_class && !is_source_extension(method) ? method : NULL;
}

/* The JVM's `Ljava/util/Map;.get(I)V` as `java.util.Map.get(I)V`. */
static char *without_class_marks(const char *name)
{
    const char *class_end = NULL;
    const char *method = jvm_method(name, &class_end);
    if (!method)
        return g_strdup(name);
    const char *start = name + (name[0] == 'L' && g_ascii_islower(name[1]));
    char *dotted = g_strdup_printf("%.*s.%s", (int)(class_end - start), start, method);
    for (char *at = dotted; at < dotted + (class_end - start); at++)
        *at = *at == '/' && !g_str_has_prefix(at, "/0x") ? '.' : *at;
    return dotted;
}

/* DTrace's "mysqld`do_command". An address keeps its module, which is all that it tells. */
static char *without_module(const char *name)
{
    const char *mark = name + strcspn(name, "` (<");
    const bool has_module =
        *mark == '`' && is_identifier_byte(mark[1]) && !g_ascii_isdigit(mark[1]);
    return g_strdup(has_module ? mark + 1 : name);
}

/* cProfile's `{built-in method posix.stat}` and `{method 'read' of 'File' objects}`, which it also
 * writes in angle brackets. */
static char *without_python_phrase(const char *name)
{
    const size_t length = strlen(name);
    if (!strchr("{<", name[0]) || length < 2 || !strchr("}>", name[length - 1]))
        return g_strdup(name);
    g_autofree char *phrase = g_strndup(name + 1, length - 2);
    if (g_str_has_prefix(phrase, "built-in method "))
        return g_strdup(phrase + strlen("built-in method "));
    g_auto(GStrv) parts = g_strsplit(phrase, "'", 5);
    const bool is_method = g_strv_length(parts) == 5 && g_str_equal(parts[0], "method ") &&
                           g_str_equal(parts[4], " objects");
    return is_method ? g_strconcat(parts[3], ".", parts[1], NULL) : g_strdup(name);
}

static char *without_symbol_version(const char *name)
{
    const char *version = strstr(name, "@@");
    version = version ? version : strstr(name, "@GLIBC");
    return version ? g_strndup(name, (size_t)(version - name)) : g_strdup(name);
}

/* glibc calls its own `memchr` by the alias `__GI_memchr`. */
static char *without_internal_alias(const char *name)
{
    return g_strdup(g_str_has_prefix(name, "__GI_") ? name + strlen("__GI_") : name);
}

/* A JVM descriptor such as `(I[B)V` has its return type after the bracket. */
static char *without_descriptor(const char *name)
{
    const char *open = strchr(name, '(');
    const char *close = open ? strchr(open, ')') : NULL;
    const bool has_return_type = close && close[1] && strchr("VZBCSIJFDL[", close[1]);
    const bool is_descriptor = has_return_type && open > name && !strpbrk(open, " :,");
    return is_descriptor ? span_copy(span_between(name, open)) : g_strdup(name);
}

/* `App$$Lambda$9/0x7f10.1582071873.apply` has other numbers in every run. */
static char *without_lambda_numbers(const char *name)
{
    const char *lambda = strstr(name, "$$Lambda");
    const char *method = lambda ? strrchr(lambda, '.') : NULL;
    const char *numbers = lambda ? lambda + strlen("$$Lambda") : NULL;
    if (!method || numbers + strspn(numbers, "$+./x" HEX_DIGITS) < method)
        return g_strdup(name);
    return g_strdup_printf("%.*s%s", (int)(numbers - name), name, method);
}

/* What follows the bracket that closes the one at `open`, or NULL. */
static const char *past_group(const char *open)
{
    const char close = *open == '(' ? ')' : *open == '<' ? '>' : ']';
    size_t depth = 0;
    for (const char *at = open; *at; at++) {
        depth += *at == *open;
        if (*at == close && !(close == '>' && at[-1] == '-') && --depth == 0)
            return at + 1;
    }
    return NULL;
}

/* The same, or the end of the name, since some tools cut long names short. */
static const char *group_end(const char *open)
{
    const char *after = past_group(open);
    return after ? after : open + strlen(open);
}

/* Such as `<init>`, `<impl T>` and `<lambda(int)>`, which are no template arguments. */
static bool is_bracketed_name(const char *open)
{
    const size_t letters = strspn(open + 1, "abcdefghijklmnopqrstuvwxyz");
    return (letters >= 4 && strchr("> (", open[1 + letters])) || strncmp(open, "<lambda_", 8) == 0;
}

/* As `std::operator>>` and `std::operator<< `, which template arguments may follow. */
static bool ends_in_operator(const GString *text)
{
    size_t length = text->len;
    while (length > 0 && text->len - length < strlen("<<= ") &&
           strchr("<>=!+-*/ ", text->str[length - 1]))
        length--;
    return length < text->len && span_ends_with((Span){text->str, length}, "operator");
}

/* Whether `at` opens the arguments of the name that `before` ends in, as in `sort<int>` and
 * `f(int)`. The brackets of Go's `(*T).f`, Java's `<init>` and Rust's `<T as U>` follow no name,
 * and are part of one. */
static bool opens_group(const GString *before, const char *at, const char *openers)
{
    if (!strchr(openers, *at) || before->len == 0 ||
        span_ends_with(span_of_string(before), "operator"))
        return false;
    const char last = before->str[before->len - 1];
    if (last == ':') /* Rust's `drop::<T>` */
        return *at == '<' && span_ends_with(span_of_string(before), "::") && !is_bracketed_name(at);
    if (*at != '[' && ends_in_operator(before))
        return *at == '(' || is_identifier_byte(at[1]);
    return is_identifier_byte(last) || (*at == '(' && strchr(">)]=+-*", last));
}

static char *without_groups(const char *name, const char *openers)
{
    GString *shorter = g_string_new(NULL);
    for (const char *at = name; *at;) {
        if (!opens_group(shorter, at, openers)) {
            g_string_append_c(shorter, *at++);
            continue;
        }
        if (span_ends_with(span_of_string(shorter), "::"))
            g_string_truncate(shorter, shorter->len - 2);
        else if (span_ends_with(span_of_string(shorter), " "))
            g_string_truncate(shorter, shorter->len - 1);
        at = group_end(at);
        if (strncmp(at, " const", 6) == 0 && !is_identifier_byte(at[6]))
            at += 6;
    }
    return g_string_free(shorter, false);
}

static char *without_arguments(const char *name)
{
    const char *location = source_location(name);
    return location ? g_strndup(name, (size_t)(location - 1 - name)) : without_groups(name, "(");
}

/* Rust's `module::<impl Trait for Type>::method` is known as `Type::method`. NULL for others. */
static char *without_impl(const char *name)
{
    const char *impl = strstr(name, "::<impl ");
    const char *after = impl ? past_group(impl + 2) : NULL;
    if (!after || strncmp(after, "::", 2) != 0)
        return NULL;
    const char *link = g_strstr_len(impl, after - impl, " for ");
    const char *type = link ? link + strlen(" for ") : impl + strlen("::<impl ");
    return g_strdup_printf("%.*s%s", (int)(after - 1 - type), type, after);
}

/* Rust's `<Type as Trait>::method` is known as `Type::method`, and `dyn A + B` as `dyn A`. */
static char *without_trait(const char *name)
{
    const char *after = name[0] == '<' ? past_group(name) : NULL;
    if (!after || strncmp(after, "::", 2) != 0)
        return g_strdup(name);
    const char *end = name + 1;
    while (end < after - 1 && strncmp(end, " as ", 4) != 0 && strncmp(end, " + ", 3) != 0)
        end = *end == '<' ? past_group(end) : end + 1;
    return g_strdup_printf("%.*s%s", (int)(end - name - 1), name + 1, after);
}

static char *without_templates(const char *name)
{
    g_autofree char *shorter = without_groups(name, "<[");
    char *by_type = shorter[0] == '<' ? NULL : without_impl(shorter);
    return by_type ? by_type : without_trait(shorter);
}

/* What follows the first namespace, package or return type of `name`, or NULL. */
static const char *past_namespace(const char *name)
{
    const char *slash = strrchr(name, '/');
    if (slash && strchr(slash, '.') && !strchr(name, ' ')) /* a Go package's path */
        return slash + 1;
    /* Rust's `[app::Row]::sort` has its namespace in brackets. */
    const char *after_slice = *name == '[' ? past_group(name) : NULL;
    for (const char *at = after_slice ? after_slice : name + (*name != '\0'); *at; at++) {
        const char *next = at + (at[0] == ':' && at[1] == ':' ? 2 : 1);
        const bool separates =
            next == at + 2 || strchr("./", *at) || (*at == ' ' && strstr(at, "::"));
        if (separates && (g_ascii_isalpha(*next) || (*next && strchr("_(<~{", *next))))
            return next;
    }
    return NULL;
}

/* `operator()` or `{closure}` alone would name nothing. */
static bool says_little(const char *name)
{
    return g_str_has_prefix(name, "operator") || name[0] == '{' || name[0] == '<' ||
           (g_str_has_prefix(name, "func") && g_ascii_isdigit(name[4]));
}

static const char *add_form(GPtrArray *forms, char *form)
{
    if (*form && !g_str_equal(form, forms->pdata[forms->len - 1]))
        g_ptr_array_add(forms, form);
    else
        g_free(form);
    return forms->pdata[forms->len - 1];
}

static GPtrArray *forms_to_written(const char *name)
{
    GPtrArray *forms = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(forms, g_strdup(name));
    name = add_form(forms, without_class_marks(name));
    name = add_form(forms, without_module(name));
    name = add_form(forms, without_descriptor(name));
    name = add_form(forms, without_lambda_numbers(name));
    name = add_form(forms, without_python_phrase(name));
    name = add_form(forms, without_symbol_version(name));
    add_form(forms, without_internal_alias(name));
    return forms;
}

char *written_name(const char *name)
{
    g_autoptr(GPtrArray) forms = forms_to_written(name);
    return g_ptr_array_steal_index(forms, forms->len - 1);
}

static GPtrArray *forms_to_no_arguments(const char *name)
{
    GPtrArray *forms = forms_to_written(name);
    name = forms->pdata[forms->len - 1];
    name = add_form(forms, without_suffixes(name));
    name = add_form(forms, without_folders(name));
    add_form(forms, without_arguments(name));
    return forms;
}

GPtrArray *short_names(const char *name)
{
    GPtrArray *forms = forms_to_no_arguments(name);
    name = add_form(forms, without_templates(forms->pdata[forms->len - 1]));
    for (int i = 0; i < MAX_NAMESPACES; i++) {
        const char *rest = past_namespace(name);
        if (!rest || says_little(rest))
            break;
        name = add_form(forms, g_strdup(rest));
    }
    return forms;
}

char *template_name(const char *name)
{
    if (name[strcspn(name, "<(")] != '<')
        return NULL;
    g_autofree char *by_type = without_trait(name);
    g_autofree char *template = without_groups(by_type, "<(");
    return strchr(by_type, '<') && !strchr(template, '<') ? g_steal_pointer(&template) : NULL;
}

/* `Map<app::Key, int>::at` as `Map<Key, int>::at`. */
static char *without_argument_namespaces(const char *name)
{
    GString *shorter = g_string_new(NULL);
    const char *list_end = name;
    for (const char *at = name; *at; at++) {
        if (at >= list_end && opens_group(shorter, at, "<"))
            list_end = group_end(at);
        if (at < list_end && g_str_has_prefix(at, "::") && is_identifier_byte(at[-1]) &&
            is_identifier_byte(at[2])) {
            while (is_identifier_byte(shorter->str[shorter->len - 1]))
                g_string_truncate(shorter, shorter->len - 1);
            at += 2;
        }
        g_string_append_c(shorter, *at);
    }
    return g_string_free(shorter, false);
}

/* `Map<Key, int>::at` as `Map<Key…>::at`. */
static char *with_first_arguments(const char *name)
{
    GString *shorter = g_string_new(NULL);
    for (const char *at = name; *at;) {
        if (!opens_group(shorter, at, "<")) {
            g_string_append_c(shorter, *at++);
            continue;
        }
        const Span list = span_between(at, group_end(at));
        const Span first = span_head(list, 1 + strcspn(at + 1, "<,"));
        span_append(shorter, first);
        if (first.length < list.length)
            g_string_append(shorter, at[1] == '(' && !span_contains(first, ")") ? "…)>" : "…>");
        at = span_end(list);
    }
    return g_string_free(shorter, false);
}

GPtrArray *instance_names(const char *name)
{
    GPtrArray *forms = forms_to_no_arguments(name);
    name = add_form(forms, without_trait(forms->pdata[forms->len - 1]));
    name = add_form(forms, without_argument_namespaces(name));
    g_autofree char *path = g_strndup(name, strcspn(name, "<"));
    const char *last = path;
    for (const char *rest; (rest = past_namespace(last)) && !says_little(rest);)
        last = rest;
    name = add_form(forms, g_strdup(name + (last - path)));
    add_form(forms, with_first_arguments(name));
    return forms;
}
