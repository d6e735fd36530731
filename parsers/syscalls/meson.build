sources += files(
  'strace.c',
  'strace_line.c',
)
