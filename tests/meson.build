cmocka = dependency('cmocka', required: get_option('tests'), include_type: 'system')
# It writes the archives that the tests read.
libarchive = dependency('libarchive', required: get_option('tests'), include_type: 'system')
if not cmocka.found() or not libarchive.found()
  subdir_done()
endif

test_files = files('test_includes.c')
subdir('analysis')
subdir('cli')
subdir('export')
subdir('layout')
subdir('model')
subdir('parsers')
subdir('render')
subdir('symbolize')

test_arguments = [
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DPROGRAM="@0@"'.format(flamepress.full_path()),
  '-Wno-unused-parameter',
]
support = static_library(
  'test-support',
  'scenes.c',
  'support.c',
  c_args: test_arguments,
  dependencies: [core_dependency, cmocka],
)

subdir('fuzz')

foreach file : test_files
  program = executable(
    fs.stem(file),
    file,
    c_args: test_arguments,
    link_with: support,
    dependencies: [core_dependency, cmocka, libarchive],
  )
  test(fs.stem(file), program, depends: [flamepress, completions], timeout: 300)
endforeach
