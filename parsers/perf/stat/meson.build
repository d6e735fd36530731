sources += files(
  'counter_json.c',
  'counter_line.c',
  'counter_plain.c',
  'counter_separated.c',
  'counter_words.c',
  'perf_stat.c',
)
