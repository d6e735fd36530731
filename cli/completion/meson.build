completion_writer = executable(
  'write-completion',
  'main.c',
  c_args: strict_warnings,
  dependencies: core_dependency,
)

completions = []
foreach shell, place : {
  'bash': ['flamepress', 'bash-completion/completions'],
  'zsh': ['_flamepress', 'zsh/vendor-completions'],
}
  completions += custom_target(
    shell + '-completion',
    output: place[0],
    command: [completion_writer, shell],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / place[1],
  )
endforeach
