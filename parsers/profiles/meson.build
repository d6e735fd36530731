# For the gzip around a pprof profile, or any other input.
libraries += dependency('zlib', include_type: 'system')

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
  'cpuprofile.c',
  'cpuprofile_nodes.c',
  'id_index.c',
  'json_kind.c',
  'json_text.c',
  'json_values.c',
  'perf_data.c',
  'perf_data_extent.c',
  'perf_process.c',
  'pprof.c',
  'pprof_frames.c',
  'pprof_wire.c',
  'script_frame.c',
  'speedscope.c',
  'speedscope_profile.c',
)
