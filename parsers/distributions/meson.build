sources += files(
  'bucket_rows.c',
  'cyclictest.c',
  'fio.c',
  'hdr_histogram.c',
  'percentiles.c',
  'value_counts.c',
  'value_layout.c',
  'values.c',
)
