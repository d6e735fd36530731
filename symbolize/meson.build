sources += files('cache.c')

# Without these, `perf script` reads perf.data.
symbol_libraries = []
can_symbolize = true
foreach name : ['libdw', 'libelf']
  symbol_libraries += dependency(name, required: get_option('libdw'), include_type: 'system')
  can_symbolize = can_symbolize and symbol_libraries[-1].found()
endforeach
config.set10('HAVE_LIBDW', can_symbolize)
if not can_symbolize
  subdir_done()
endif

libraries += symbol_libraries
sources += files(
  'address_space.c',
  'binary_names.c',
  'call_sites.c',
  'debug_info.c',
  'elf_file.c',
  'elf_symbols.c',
  'frame_rules.c',
  'function_table.c',
  'ranges.c',
  'search.c',
  'symbolizer.c',
  'text_symbols.c',
  'unwind.c',
)
