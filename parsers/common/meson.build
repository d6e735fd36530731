libraries += dependency('zlib', include_type: 'system')
libraries += dependency('libzstd', include_type: 'system')

sources += files(
  'batch.c',
  'blocks.c',
  'decompress.c',
  'demangle.c',
  'detect.c',
  'failed_requests.c',
  'id_index.c',
  'json_parser.c',
  'json_reader.c',
  'known_callers.c',
  'line_count.c',
  'line_prefix.c',
  'names.c',
  'non_profile.c',
  'paste.c',
  'printed_tree.c',
  'program_output.c',
  'reader.c',
  'scan.c',
  'stream.c',
  'unsupported_formats.c',
  'written_number.c',
)
