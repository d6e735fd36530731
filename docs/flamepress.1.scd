flamepress(1)

# NAME

flamepress - turn the output of profilers and tracers into finished figures

# SYNOPSIS

*flamepress* [_COMMAND_] [_OPTION_]... [_INPUT_]...

# DESCRIPTION

flamepress reads a profile, a trace or a table of events, and draws it as SVG,
PDF or PNG at an exact size. Type is never scaled: to fit, a chart shows less
and says what it left out.

No _INPUT_, or *-*, is standard input. The format is told from the content,
never from the file's name, and any input may be compressed with gzip, zstd, xz
or bzip2. Several inputs stand side by side unless *--merge* adds them.

With no *-o* the result goes to standard output, a figure as SVG and a report as
PDF. A failed run leaves old outputs as they were. The same input, options,
fonts and libraries give the same bytes.

# COMMANDS

Only the first argument can be a command; a file of that name is _./report_.
With none, stacks get *flame*; tables, latency and profiles with no call chains
get *bars*.

*flame*
	A flame graph, with the root at the bottom.

*icicle*
	The same with the root at the top.

*tree*
	A call tree: a row for each call path, with bars.

*graph*
	A call graph: a box for each function and an arrow for each call. It can
	also be written as DOT.

*bars*
	Ranked bars of events, of the hottest functions, or of wait sites.

*report*
	One PDF of several pages with all that the input supports.

*fold*
	Folded stacks, sorted bytewise. Several inputs are added up.

*table*
	Functions or rows as TSV, largest first, in the profile's unit.

*info*
	What was read: format, unit, total, metrics and notes.

# OPTIONS

An option that a command cannot honour is a usage error. _RE_ is a Perl-style
pattern on the full name, unanchored and case-sensitive; one that begins with
*=* is the literal name. Repeated patterns are alternatives.

## Reading

*--from* _FORMAT_
	Read this format, whatever the content suggests. See *FORMATS*.

*--metric* _NAME_
	The event, sample type or column to use. *info* lists those of an input.

*--unit* _UNIT_
	The unit of weights that state none, such as ms or bytes. Without it they
	are samples.

*--merge*
	Add the inputs up. They must be in one unit.

*--baseline* _FILE_
	Compare the input with this earlier one. A change includes callees, and is
	drawn in percent of the baseline's total.

*--normalize*
	Compare shares and not weights, so that units and lengths may differ.

*--decimal-mark* _.|,_
	Settle whether 41.928 in a table is a fraction or forty-one thousand.

*--time* _FROM,TO_
	Keep these seconds from the start of a recording whose records have times.
	Either bound may be left out.

*--jobs* _N_
	Parse on this many threads. The result is the same for any number.

## Selecting

These apply in the order below. Shares remain shares of the whole input.

*--rename* _RE=TEXT_
	Replace matches in names, to merge threads or to redact. *\\1* in _TEXT_ is
	the first group. Modules are renamed too, and a title or a fact that matches
	is left out.

*--focus* _RE_
	Keep the stacks through a match.

*--ignore* _RE_
	Drop the stacks through a match.

*--hide* _RE_
	Drop matching frames, and keep the rest of their stacks.

*--root* _RE_
	Start stacks at the outermost match.

*--collapse-recursion*
	Show a recursive function once.

*--reverse*
	Merge stacks from the leaf.

*--min-share* _PERCENT_
	Sum up what is smaller than this.

*--top* _N_
	Show at most this many rows or boxes.

*--group-by* _prefix|module_
	Sum bars by the start of their names, or by module.

## Drawing

*--size* _NAME_
	The width, height, type size and resolution for a purpose. See *SIZES*.

*--width* _LENGTH_
	The exact width, in px, pt, in, mm or cm. A bare number is px, 1/96 in.

*--height* _LENGTH_
	The exact height.

*--font* _FAMILY_
	An installed font. The default is Roboto Condensed, or sans-serif without it.

*--font-size* _PT_
	The size of the type. No text is smaller.

*--dpi* _N_
	The resolution of a PNG.

*--theme* _light|dark|print_
	The colours. *print* is pure grey.

*--color-by* _kind|module|name_
	What the colour of a frame means. The default is its kind (kernel, program,
	library and so on) where the input tells it, and else its name.

*--sort* _weight|name_
	The order of siblings or rows.

*--highlight* _RE_
	Darken the matches, and call them out with their full names and shares.

*--compact*
	Fold runs of callers of nearly the same width into one row. By default this
	is done at *column*, and where the height would hide labelled frames.

*--no-compact*
	Never do so.

*--log*
	Draw dots on a logarithmic axis in the place of bars.

*--axis-max* _N_
	The weight that fills the width, for one scale across separate runs.

*--title* _TEXT_
	The title. The default is the input's own, or else its file's name.

*--subtitle* _TEXT_
	The line under the title, which otherwise says what was measured.

*--note* _TEXT_
	Add a note under the chart. May be repeated.

*--label* _TEXT_
	Name an input. Give one for each, the baseline first.

*--bare*
	Draw the chart alone, for use under a caption.

## Writing

*-o*, *--output* _FILE_
	Write here. The extension picks a figure's format. May be repeated.

*--to* _svg|pdf|png|dot_
	The format for standard output.

*--svg-text*
	Put real text in an SVG in the place of outlines, for editing.

*--header*
	With *fold*, also write the unit and the sample count, which flamepress
	reads back.

*--json*
	With *table* or *info*, write JSON.

*--strict*
	Let a warning fail the run.

*--quiet*
	Print no warnings and no progress.

*-h*, *--help*
	Print a summary of commands, options, sizes and formats.

*--version*
	Print the version.

# SIZES

*screen*
	900 pt wide, 9 pt type, 96 dpi. The default.

*wiki*
	675 pt wide, 9 pt type, 192 dpi.

*column*
	240 pt wide, 7 pt type, 300 dpi. One column of a paper: no margin, and no
	title unless one is given.

*page*
	504 pt wide, 8 pt type, 300 dpi. The same across both columns.

*slide*
	960 pt wide, 14 pt type, 144 dpi. A whole 16:9 slide.

*a4*
	595 pt wide, 8 pt type, 300 dpi. A sheet; in PDF a long chart goes on to
	further pages. The default of *report*.

*letter*
	612 pt wide, 8 pt type, 300 dpi. The same on US paper.

# FORMATS

*perf-data*
	A recording of *perf-record*(1). flamepress runs *perf-script*(1) on it.

*perf-script*
	The text of *perf-script*(1).

*perf-report*
	The text of *perf-report*(1), in any style.

*perf-stat*
	The output of *perf-stat*(1): plain, CSV or JSON.

*ftrace*
	The kernel's trace file, or the text of *trace-cmd-report*(1).

*ftrace-graph*
	The output of the function_graph tracer.

*latency-stats*
	A copy of _/proc/latency_stats_ or _/proc/PID/latency_.

*bpftrace*
	Stacks, maps and histograms from bpftrace or btrace.

*bcc*
	Stacks from BCC's profile, offcputime or stackcount.

*dtrace*
	DTrace's aggregations of stack() or ustack().

*pprof*
	The protocol buffer of pprof, as Go and others write it.

*cpuprofile*
	V8's profile, from Node.js, Deno and Chrome.

*speedscope*
	The JSON of speedscope, from py-spy, rbspy and dotnet-trace.

*flame-svg*
	A flame graph from flamegraph.pl, inferno, py-spy or flamepress.

*flame-text*
	The text copied from a flame graph.

*table*
	Markdown, CSV or TSV with a column of names and columns of numbers.

*folded*
	Lines such as _root;child;leaf 12_.

*folded-diff*
	The same with two weights, before and after. Read only with *--from*.

# EXIT STATUS

0 when done, 1 when an input or output failed, and 2 for wrong usage.
A closed pipe that is the only output ends the run by SIGPIPE.

# ENVIRONMENT

*SOURCE_DATE_EPOCH*
	The date of a PDF, in seconds since 1970. Without it a PDF has none.

*TMPDIR*
	Where a piped or compressed _perf.data_ is put for perf to read.

# EXAMPLES

A flame graph in three formats:

```
perf record -g -- ./server
perf script | flamepress -o cpu.svg -o cpu.pdf -o cpu.png
```

A figure for one column of a paper:

```
flamepress perf.data --size column --highlight memcpy -o fig.pdf
```

One PDF for a bug report:

```
flamepress report --baseline good.data bad.data -o regression.pdf
```

# SEE ALSO

*perf-record*(1), *perf-script*(1), *perf-report*(1), *pcre2pattern*(3)
