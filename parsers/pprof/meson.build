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

sources += files(
  'pprof.c',
  'pprof_frames.c',
  'pprof_wire.c',
)
