scdoc = find_program('scdoc', required: get_option('man'), native: true)
if scdoc.found()
  custom_target(
    'man-page',
    input: 'flamepress.1.scd',
    output: 'flamepress.1',
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
