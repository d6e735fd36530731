sources += files(
  'face_file.c',
  'fallback.c',
  'fonts.c',
  'glyph.c',
)

# The default face is looked up now, so that a run need not load Fontconfig's configuration.
default_family = 'Roboto Condensed'
config.set_quoted('DEFAULT_FAMILY', default_family)
fc_match = find_program('fc-match', required: false)
foreach weight, key : {'regular': 'DEFAULT_REGULAR_FILE', 'bold': 'DEFAULT_BOLD_FILE'}
  path = ''
  if fc_match.found() and not meson.is_cross_build()
    pattern = default_family + ':' + weight
    match = run_command(fc_match, '-f', '%{family[0]}|%{index}|%{file}', pattern, check: false)
    if match.stdout().startswith(default_family + '|0|')
      path = match.stdout().split('|')[2]
    endif
  endif
  config.set_quoted(key, path)
endforeach
