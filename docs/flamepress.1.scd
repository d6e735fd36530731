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
or bzip2. Several inputs stand side by side unless *--merge* adds them. A folder
is repeated runs of one thing, and stands for the mean of its files. A folder of
such folders is a suite of benchmarks.

With no *-o* the result goes to standard output, a figure as SVG and a report as
PDF. A failed run leaves old outputs as they were. The same input, options,
fonts and libraries give the same bytes.

# COMMANDS

Only the first argument can be a command; a file of that name is _./report_.
With none, stacks get *flame*; histograms and lists of values get
*distribution*; other tables, latency and profiles with no call chains get
*bars*.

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

*breakdown*
	A stacked bar of categories for each input, in the order given.

*timeline*
	Categories, events, counters or readings along time, with lanes for threads
	that differ. For *elapsed* and *wall*, lanes show threads running and waiting.

*distribution*
	How values or durations are spread, as a tail, a CDF or a histogram, with a
	table of percentiles. Inputs or calls are lines, and runs give a band.

*curve*
	A metric against a numeric parameter, from a table or from benchmarks, with
	the 95% intervals of repeated runs.

*check*
	Whether the input costs more than *--baseline*, and why, as Markdown. The
	verdict is grew, shrank, same or unclear; only grew fails the run.

*report*
	One PDF of several pages with all that the input supports.

*fold*
	Folded stacks, sorted bytewise. Several inputs are added up.

*table*
	Functions or rows, largest first: as TSV or CSV in the profile's unit, or as
	Markdown or LaTeX for readers. Those keep a sweep in its order. A character
	that pdfLaTeX lacks is written as its number, as in [U+65E5].

*save*
	A small copy of a profile or a folder of runs, in pprof's format. It needs
	no binaries, and gives the same figures and verdicts but for those along time.

*record*
	Runs each _INPUT_ as a shell command under *perf-record*(1), with its waits.
	Each has its own *-o*; a single one may go to standard output instead.

*info*
	What was read: format, unit, total, metrics and notes.

# OPTIONS

An option that a command cannot honour is a usage error. _RE_ is a Perl-style
pattern on the full name, unanchored and case-sensitive; one that begins with
*=* is the literal name. Repeated patterns are alternatives. An option that
says what is measured, such as *--time* or *--metric*, may be given only once;
of one that changes the look, the last holds.

## Reading

*--from* _FORMAT_
	Read this format, whatever the content suggests. See *FORMATS*.

*--options* _FILE_
	More options, one on each line with its value. The command line wins, but
	*--rename* and *--color* add up. An option that the command cannot honour is
	passed over. Quote a value that holds another option or a lone _#_. Repeats.

*--metric* _NAME_
	The event, sample type or column to use. *info* lists those of an input.
	_cycles_ also chooses _cycles:u_, and _cycles:_ only _cycles_.

*--unit* _UNIT_
	The unit of weights that state none, such as ms or bytes. Without it they
	are samples.

*--better* _higher|lower_
	Which way the metric is better, where the input does not say. A rate is a
	reading: it is never added, and one that falls is _grew_.

*--x* _COLUMN_
	The column that is the parameter: it runs across a *curve*, and sets rows
	apart in *table* and *check*.

*--merge*
	Add the inputs up. Their units must convert, as ms and s do.

*--baseline* _FILE_
	Compare the input with this earlier one, or folder of runs. A change includes
	callees, and is given in percent of the baseline's total.

*--normalize*
	Compare shares and not weights, so that units and lengths may differ.

*--decimal-mark* _.|,_
	Settle whether 41.928 in a table is a fraction or forty-one thousand.

*--time* _FROM,TO_
	Keep these seconds from the start of a recording whose records have times.
	Either bound may be left out.

*--per* _N_
	Divide by this many operations. Give one for all inputs, or one for each with
	the baseline first.

*--lines*
	A frame is a source line, such as _sum (rows.c:14)_.

*--symbols* _DIR_
	Look here too for the binaries, debug files, _kallsyms_ and JIT maps of a
	_perf.data_. May be repeated.

*--jobs* _N_
	Parse on this many threads. The result is the same for any number.

*--runs* _N_
	For *record*: run each command this often, in turns. Each *-o* is then a
	folder, whose earlier runs are replaced.

*--pid* _PID_
	For *record*: record this process for as long as the command takes.

## Selecting

These apply in the order below. Shares remain shares of the whole input.

*--rename* _RE=TEXT_
	Replace matches in names, to merge threads or to redact. *\\1* in _TEXT_ is
	the first group. Modules, files, metrics, inputs and quoted source are renamed
	too, and a title or a fact that matches is left out.

*--focus* _RE_
	Keep the stacks through a match.

*--ignore* _RE_
	Drop the stacks through a match.

*--hide* _RE_
	Drop matching frames, and keep the rest of their stacks.

*--own-code*
	Drop library, runtime and kernel frames, so that their cost is their caller's.

*--root* _RE_
	Start stacks at the outermost match.

*--collapse-recursion*
	Show a recursive function once.

*--reverse*
	Merge stacks from the leaf.

*--min-share* _PERCENT_
	Sum up what is smaller than this.

*--top* _N_
	Show at most this many rows, boxes or series.

*--group-by* _function|line|file|module|kind|thread|prefix|category_
	What a row of *bars* or *table*, or a colour of *breakdown* or *timeline*,
	sums up. A prefix is the start of a name, such as _ext4_.

*--category* _NAME=RE_
	A stack belongs to the category of its innermost match, and else to "other".
	May be repeated.

*--step* _SECONDS_
	The length of a step of *timeline*. *table* then gives a row for each step.

*--percentiles* _P,..._
	For *table*: the count and these percentiles of each series of values.

*--threshold* _PERCENT_
	The least change that a verdict counts, in percent of the baseline's total.
	The default is 5.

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

*--color-by* _kind|module|name|category_
	What the colour of a frame means. The default is its kind (kernel, program,
	library and so on) where the input tells it, and else its name.

*--color* _NAME=#RRGGBB_
	The colour of a category or a series. Repeats.

*--legend* _show|none|only_
	With _none_ and _only_, several figures share one legend.

*--style* _tail|cdf|histogram_
	How a *distribution* is drawn: percentiles stretched toward the tail (the
	default), percentiles evenly, or the share of the values in each step.

*--sort* _weight|name|time|input_
	The order of siblings or rows. *time* makes a flame chart of *flame* or
	*icicle*, and *input* keeps rows as they came.

*--source* _DIR_
	With *report*, quote the hot lines from files under this folder.

*--show-arguments*
	Let the report print a recorded command whole, and not only its program,
	and keep credentials in the names of rows.

*--highlight* _RE_
	Darken the matches, and call them out with their full names and shares.

*--compact*
	Give a flame graph's height to the frames worth naming, and fold a tree's
	chains of calls. By default this is done where it shows more.

*--no-compact*
	Give every frame an equal row, and keep numbered threads apart.

*--log*
	Draw dots on a logarithmic axis in the place of bars. It also makes the
	values of a *distribution* and the metric of a *curve* logarithmic.

*--axis-max* _N_
	The weight that fills the width, for one scale across separate runs. It may
	have a unit, as in _20ms_. It is the greatest value of a *distribution*, and
	the height of a *curve* or a *timeline*. Given to a timeline of CPUs or of
	events, a time such as _10s_ is where the time axis ends.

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
	Write here. The extension picks the format of a figure or a table. May be repeated.

*--to* _svg|pdf|png|dot|csv|md|tex_
	The format for standard output.

*--svg-text*
	Put real text in an SVG in the place of outlines, for editing.

*--header*
	With *fold*, also write the unit and the sample count, which flamepress
	reads back.

*--json*
	With *table*, *info* or *check*, write JSON. It is implied where every *-o*
	ends in _.json_.

*--strict*
	Let a warning fail the run.

*--quiet*
	Print no warnings, notes or progress.

*-h*, *--help*
	Print the commands and the common options; after a command, all of its own.

*--version*
	Print the version.

# SIZES

*screen*
	900 pt wide, 9 pt type, 96 dpi. At most as high as wide. The default.

*wiki*
	675 pt wide, 9 pt type, 192 dpi. At most as high as wide.

*column*
	240 pt wide, 7 pt type, 300 dpi. At most as high as wide. One column of a
	paper: no title unless one is given, and no margin except in the dark theme.

*page*
	504 pt wide, 8 pt type, 300 dpi. The same across both columns, and at most
	360 pt high.

*slide*
	960 pt wide, 14 pt type, 144 dpi. A whole 16:9 slide.

*a4*
	595 pt wide, 8 pt type, 300 dpi. A sheet; in PDF a long chart goes on to
	further pages. The default of *report*.

*letter*
	612 pt wide, 8 pt type, 300 dpi. The same on US paper.

# FORMATS

*perf-data*
	A recording of *perf-record*(1). Some kinds need *perf*; *info* says why.

*pprof*
	The protocol buffer of pprof, as Go and others write it.

*trace-dat*
	trace-cmd's _trace.dat_. It is read through *trace-cmd-report*(1).

*flame-svg*
	A flame graph from flamegraph.pl, inferno, py-spy or flamepress.

*perf-report*
	The text of *perf-report*(1), in any style.

*cpuprofile*
	V8's profile, from Node.js, Deno and Chrome.

*speedscope*
	The JSON of speedscope, from py-spy, rbspy and dotnet-trace.

*heapprofile*
	V8's sampled heap profile.

*trace-event*
	Chrome's trace events, from DevTools, PyTorch, clang and Bazel.

*firefox*
	The Firefox Profiler's JSON, raw or processed, from Firefox and samply.

*stackprof*
	The JSON of Ruby's stackprof.

*dhat*
	The JSON of Valgrind's DHAT and of dhat-rs.

*fio*
	The latencies and throughput in fio's json and json+ output.

*benchmark*
	The results of Go, Google Benchmark, JMH, pytest-benchmark, criterion,
	libtest, BenchmarkDotNet and hyperfine. criterion's folder is one input.

*jfr*
	A recording of the JDK Flight Recorder.

*flame-html*
	A flame graph from async-profiler.

*callgrind*
	The output of callgrind, cachegrind and Xdebug.

*massif*
	The heap snapshots of valgrind's massif.

*pstats*
	Python's cProfile, binary or printed.

*gprof*
	The text of *gprof*(1).

*macos-sample*
	The text of _sample_ on macOS.

*stack-dump*
	Stacks from jstack, gdb, eu-stack, Go and py-spy.

*perf-stat*
	The output of *perf-stat*(1): plain, CSV or JSON.

*latency-stats*
	A copy of _/proc/latency_stats_ or _/proc/PID/latency_.

*ftrace-graph*
	The output of the function_graph tracer.

*ftrace*
	The kernel's trace file, or the text of *trace-cmd-report*(1).

*perf-script*
	The text of *perf-script*(1).

*bpftrace*
	Stacks, maps and histograms from bpftrace or btrace.

*bcc*
	Stacks from BCC's profile, offcputime or stackcount, and histograms.

*dtrace*
	DTrace's aggregations of stack() or ustack().

*rprof*
	R's _Rprof.out_.

*importtime*
	What _python -X importtime_ prints.

*ghc*
	A Haskell program's _.prof_, from +RTS -p, -P or -pj.

*instruments*
	A call tree from Apple's Instruments, as Deep Copy gives it.

*nsys*
	The summaries of _nsys stats_.

*nvprof*
	The summary of NVIDIA's nvprof.

*perf-trace*
	The summary of _perf trace -s_ or _-S_.

*node-prof*
	The tables of node's tick processor.

*strace*
	The log of _strace -T_.

*hdr-histogram*
	The percentiles that HdrHistogram, wrk2 and wrk print.

*cyclictest*
	The histogram of _cyclictest -h_.

*flame-text*
	The text copied from a flame graph.

*table*
	Names and numbers in Markdown, CSV, TSV or columns aligned by blanks.

*values*
	A list of numbers, or a log with no header such as pgbench's and fio's.

*folded*
	Lines such as _root;child;leaf 12_.

*folded-diff*
	The same with two weights, before and after. Read only with *--from*.

# EXIT STATUS

0 when done, 1 when an input or output failed, 2 for wrong usage, and 3 when
*check* found growth. A closed pipe that is the only output ends the run by SIGPIPE.

# ENVIRONMENT

*HOME*
	perf's cache of binaries is looked for in _~/.debug_.

*SOURCE_DATE_EPOCH*
	The date of a PDF, in seconds since 1970. Without it a PDF has none.

*TMPDIR*
	Where a piped or compressed _perf.data_ is put while it is read.

# EXAMPLES

Where the time of a build went, waits included:

```
flamepress record 'make -j8' | flamepress report -o build.pdf
```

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

Fail a build that got slower, and leave a summary for the pull request:

```
flamepress record --runs 5 -o before main/server -o after branch/server
flamepress check --baseline before after -o summary.md
```

# SEE ALSO

*perf-record*(1), *perf-script*(1), *perf-report*(1), *pcre2pattern*(3)
