sources += files(
  'bucket_table.c',
  'calls.c',
  'calls_order.c',
  'distribution.c',
  'error.c',
  'input.c',
  'metric.c',
  'numbers.c',
  'pair_index.c',
  'profile.c',
  'profile_edit.c',
  'symbols.c',
  'table.c',
  'text.c',
  'times.c',
  'transform.c',
  'tree.c',
  'units.c',
)

pprof_schema = custom_target(
  'pprof-schema',
  input: 'pprof.proto',
  output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [
    find_program('protoc-c'),
    '--proto_path=@CURRENT_SOURCE_DIR@',
    '--c_out=@OUTDIR@',
    '@INPUT@',
  ],
)
generated_headers += pprof_schema[1]
sources += pprof_schema[0]
