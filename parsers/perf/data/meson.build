sources += files(
  'perf_data.c',
  'perf_data_extent.c',
  'perf_process.c',
)
