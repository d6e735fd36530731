/* Prints the completion script for the shell that its argument names, bash or zsh. The build runs
 * it, so that the scripts always match the tables of commands and options. */
#include "cli/options.h"
#include "parsers/format.h"

#include <stdio.h>

static void print_commands(void)
{
    for (const Chart *const *chart = CHARTS; *chart; chart++)
        printf("%s ", (*chart)->name);
    for (const CommandName *command = COMMANDS; command->name; command++)
        printf("%s%s", command == COMMANDS ? "" : " ", command->name);
}

/* The words that an option's value can be, between spaces; empty if it is free. */
static char *choices_of(const Option *option)
{
    GString *choices = g_string_new(strchr(option->argument, '|') ? option->argument : "");
    for (const Format *const *format = FORMATS; g_str_equal(option->name, "from") && *format;
         format++)
        g_string_append_printf(choices, "%s ", (*format)->name);
    for (const Size *size = SIZES; g_str_equal(option->name, "size") && size->name; size++)
        g_string_append_printf(choices, "%s ", size->name);
    return g_strchomp(g_strdelimit(g_string_free(choices, false), "|", ' '));
}

static bool takes_path(const Option *option)
{
    return g_str_equal(option->argument, "FILE") || g_str_equal(option->argument, "DIR");
}

/* A branch of a `case` on the command, with `print` for each option that it takes. */
static void print_branch(const char *name, Command command, const Chart *chart, const char *opening,
                         void (*print)(const Option *), const char *closing)
{
    printf("    %s) %s", name, opening);
    for (const Option *option = OPTIONS; option->name; option++) {
        if (option_is_for(option, command, chart))
            print(option);
    }
    printf("%s ;;\n", closing);
}

static void print_branches(const char *opening, void (*print)(const Option *), const char *closing)
{
    for (const Chart *const *chart = CHARTS; *chart; chart++)
        print_branch((*chart)->name, COMMAND_FIGURE, *chart, opening, print, closing);
    for (const CommandName *command = COMMANDS; command->name; command++)
        print_branch(command->name, command->command, NULL, opening, print, closing);
    print_branch("*", COMMAND_FIGURE, NULL, opening, print, closing);
}

static void print_bash_option(const Option *option)
{
    printf(" --%s", option->name);
}

static void print_bash(void)
{
    printf(
        "_flamepress() {\n"
        "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices=\n"
        "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "    [[ $word == = ]] && word=\n"
        "    case $option in\n");
    for (const Option *option = OPTIONS; option->name; option++) {
        g_autofree char *choices = option->argument ? choices_of(option) : NULL;
        if (choices && !takes_path(option))
            printf("    --%s) compopt +o default 2>/dev/null; choices='%s' ;;\n", option->name,
                   choices);
    }
    printf("    esac\n"
           "    [[ $word == -* ]] && case ${COMP_WORDS[1]} in\n");
    print_branches("choices='", print_bash_option, "'");
    printf("    esac\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
           "    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then\n"
           "        compopt -o filenames 2>/dev/null\n"
           "        mapfile -t COMPREPLY < <(compgen -f -W '");
    print_commands();
    printf("' -- \"$word\")\n"
           "    fi\n"
           "}\n"
           "complete -o default -F _flamepress flamepress\n");
}

static void print_zsh_option(const Option *option)
{
    g_autofree char *choices = option->argument ? choices_of(option) : NULL;
    g_autofree char *action =
        !choices             ? g_strdup("")
        : takes_path(option) ? g_strdup(":path:_files")
                             : g_strdup_printf(*choices ? ":value:(%s)" : ":value:%s ", choices);
    g_autofree char *rest = g_strdup_printf("[%s]%s", option->help, action);
    g_autofree char *quoted = g_shell_quote(rest);
    printf("\n        '*--%s%s'%s", option->name, choices ? "=" : "", quoted);
    if (option->letter)
        printf(" '*-%c%s'%s", option->letter, choices ? "+" : "", quoted);
}

static void print_zsh(void)
{
    printf("#compdef flamepress\n"
           "local -a accepted\n"
           "case $words[2] in\n");
    print_branches("accepted=(", print_zsh_option, ")");
    printf("esac\n"
           "_arguments -S $accepted '1: :{_alternative \"commands:command:(");
    print_commands();
    printf(")\" files:input:_files}' '*:input:_files'\n");
}

int main(int argc, char **argv)
{
    (argc > 1 && g_str_equal(argv[1], "zsh") ? print_zsh : print_bash)();
    return fflush(stdout) != 0;
}
